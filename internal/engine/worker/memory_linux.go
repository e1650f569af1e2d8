package worker

import (
	"fmt"
	"os"
	"syscall"
)

// limitMemory limits the address space to what is mapped now, plus the limit. The Go runtime reserves over
// a gigabyte at start that it never uses. RLIMIT_DATA would not do: it lets one huge allocation through.
func limitMemory(mebibytes int) error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	mapped := pages * uint64(os.Getpagesize())
	return setSoftLimit(syscall.RLIMIT_AS, mapped+uint64(mebibytes)<<20)
}
