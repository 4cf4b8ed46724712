# The Python package. pip installs it, and make does not.

EXTRA_DIST += \
	python/classert/__init__.py \
	python/classert/__main__.py \
	python/classert/_faults.py \
	python/classert/_imports.py \
	python/classert/_library.py \
	python/classert/_pyopencl.py \
	python/classert/_views.py \
	python/classert/plugin.py \
	python/pyproject.toml
