"""The program. Each worker imports this module again, so it imports nothing itself."""


def main() -> None:
    from nbviva import cli

    cli.main()


if __name__ == "__main__":
    main()
