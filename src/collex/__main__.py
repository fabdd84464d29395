from collex.cli import main

main()
