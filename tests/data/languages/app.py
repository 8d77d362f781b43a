import time


def inner():
    while time.process_time() < 0.2:
        for _ in range(10000):
            pass


def outer():
    inner()


def main():
    outer()


main()
