/* Starts main on QEMU's MPS2 boards, with newlib's output going to the host. */

#include <stdlib.h>
#include <string.h>

extern char data_source[], data_start[], data_end[], __bss_start__[], __bss_end__[];
void initialise_monitor_handles(void);
int main(void);

void reset(void) {
#ifdef __ARM_FP
    /* Switches the floating-point unit on. */
    *(volatile unsigned *)0xE000ED88 |= 0xFu << 20;
#endif
    memcpy(data_start, data_source, (size_t)(data_end - data_start));
    memset(__bss_start__, 0, (size_t)(__bss_end__ - __bss_start__));
    initialise_monitor_handles();
    exit(main());
}
