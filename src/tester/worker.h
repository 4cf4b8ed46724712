/* The process that runs one file's tests on one device, with the library preloaded. It takes orders
 * until the runner closes the channel. A crash or a hang costs only this process. */
#ifndef CLASSERT_TESTER_WORKER_H
#define CLASSERT_TESTER_WORKER_H

int worker_main(char **words);

#endif
