import pytest
from chat import CHATS


@pytest.fixture(params=CHATS, ids=lambda chat: chat.name)
def chat(request, repo):
    return request.param(repo)
