// Package limit holds the bounds on what Roster reads and builds. They lie well above real use, and
// keep one hostile or runaway file from exhausting a CI runner or the repo server. See docs/limits.md.
package limit

import "fmt"

// Bounds on input.
const (
	FileBytes   = 16 << 20 // of one file
	FileEntries = 1 << 20  // map entries and list items in one file
	InputBytes  = 64 << 20 // of all files together
	Files       = 50_000   // read in one run
	Nesting     = 100      // levels of maps and lists
	AliasBytes  = 32 << 20 // added to one file by writing its aliases out
)

// Bounds on charts and templates.
const (
	Applications   = 250_000   // from one ApplicationSet
	ChartBytes     = 100 << 20 // of a chart, unpacked, with its subcharts
	ChartNesting   = 25        // levels of folders in a chart
	ArchiveNesting = 8         // levels of archives within archives
	TemplateTime   = 3         // seconds for one template or chart
	SetTime        = 120       // seconds for all the templates of one ApplicationSet
	SetBytes       = 256 << 20 // rendered by all of them
	TemplateHeap   = 256 << 20 // by which memory may grow meanwhile, past twice its size
	Renders        = 4         // of charts at one time, which share that memory
	TemplateStack  = 32 << 20  // of all goroutines together
	ReleaseBytes   = 64 << 20  // rendered by one chart
	TemplateBytes  = 1 << 20   // rendered by one field of an ApplicationSet's template
)

// Size writes a bound for a message.
func Size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
