from l2s_cli.cli import main

main()
