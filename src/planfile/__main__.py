from planfile.cli import main

raise SystemExit(main())
