from reliprobe.cli import main

main(prog_name="reliprobe")
