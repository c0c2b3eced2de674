from penmark.cli import main

main(prog_name="penmark")
