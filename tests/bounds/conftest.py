from ..catalogue.conftest import agrees, sixty_digits  # noqa: F401
