/* The subcommands. Each gets the words after its name, and returns the exit status. */
#ifndef CLASSERT_CLI_COMMANDS_H
#define CLASSERT_CLI_COMMANDS_H

int command_run(char **words);
int command_test(char **words);
int command_devices(char **words);
int command_error(char **words);
int command_instrument(char **words);

#endif
