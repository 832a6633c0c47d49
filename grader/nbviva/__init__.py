"""nbviva runs a notebook in a closed room and questions it from outside."""
