"""Put planfile's hooks and skills into a host's project settings, check them, and take them out."""

from planfile.agents.install.installer import Installation, init

__all__ = ["Installation", "init"]
