/* Less than the MPS2 has: a small microcontroller's share. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}

ENTRY(reset)

SECTIONS {
    .text : {
        LONG(ORIGIN(RAM) + LENGTH(RAM))
        KEEP(*(.vectors))
        *(.text* .rodata*)
    } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(8) {
        data_start = .;
        *(.data*)
        data_end = .;
    } > RAM AT > FLASH
    data_image = LOADADDR(.data);
    .bss : {
        bss_start = .;
        *(.bss* COMMON)
        bss_end = .;
    } > RAM
    /* Only Mbed TLS uses the heap. */
    heap_start = ALIGN(bss_end, 8);
    heap_end = heap_start + 12K;
    stack_limit = heap_end;
}
