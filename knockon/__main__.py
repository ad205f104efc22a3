from knockon.api.cli import main

main()
