// Package gcpace is imported for its effect. It paces the garbage collector for a short-lived command:
// no collection while the heap is small, and then close behind it, since most of a large heap is live.
// It has few imports and an early name, so it runs before the libraries' start-up allocates. GOGC overrides it.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	atFirst = 250 // percent of the runtime's least heap of 4 MiB
	after   = 60
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(atFirst)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, after)
	}
}
