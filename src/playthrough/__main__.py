from playthrough.cli import main

main(prog_name="playthrough")
