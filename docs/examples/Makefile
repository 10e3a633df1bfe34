# heat needs MPI, and libnormalize.so needs DLPack's header. `make -k` builds the rest without them.
CC = granum-cc
CFLAGS = -O2 -MMD -MP

programs := $(filter-out normalize,$(basename $(wildcard *.c)))
all: $(programs) libnormalize.so
$(programs): %: %.o

heat heat.o: CC = granum-cc --cc mpicc

normalize.o: CFLAGS += -fPIC
libnormalize.so: normalize.o
	$(CC) -shared $^ -o $@

-include *.d
