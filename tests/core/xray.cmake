# The tests of X-rays.
