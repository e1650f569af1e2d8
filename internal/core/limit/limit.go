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
	ReleaseBytes   = 64 << 20  // rendered by one chart
	TemplateBytes  = 1 << 20   // rendered by one field of an ApplicationSet's template

	ApplicationSetBytes   = 256 << 20 // rendered by all the templates of one ApplicationSet
	ApplicationSetRenders = 8         // all those templates together get the CPU time of this many renders
)

// Bounds on one Kustomize source, which may also read up to Files and InputBytes.
const (
	KustomizeNesting = 100 // levels of bases and components
	KustomizeRemotes = 200 // remote bases, files and charts
)

// Bounds on the tree.
const (
	TreeDepth = 25     // levels of Applications that create one another
	TreeSize  = 20_000 // Applications and ApplicationSets in the sources of Applications

	Versions = 8         // that one object of the hub may have between the base and the head
	Claims   = 1000      // of one StatefulSet, that a report lists
	JQSteps  = 1_000_000 // of one of the jqPathExpressions, on one object
)

// Partitions is how many Applications may share one roster.
const Partitions = 256

// Bounds on worker processes. Flags and plugin parameters change the first two.
const (
	RenderCPUSeconds = 15
	RenderMemoryMiB  = 1024
	Workers          = 8
)

// Bounds on downloads. A downloaded chart is bound by ChartBytes, and a single file by FileBytes.
const (
	IndexBytes        = 512 << 20 // of a chart repository's index
	WholeIndexBytes   = 64 << 20  // of one that cannot be parsed entry by entry
	RefsBytes         = 64 << 20  // of a git repository's list of refs
	Tags              = 100_000   // in one OCI repository
	RepositoryBytes   = 1 << 30   // of a git fetch or an OCI artifact, and of its files when unpacked
	RepositoryEntries = 500_000   // files and folders in one commit or artifact
	SubmoduleNesting  = 5         // levels of submodules within submodules
	Redirects         = 10        // followed by one request
	DownloadAttempts  = 3
	StallSeconds      = 30  // without any data, after which an attempt fails
	RateLimitSeconds  = 120 // that one request waits for a server that asks to come back later
	CacheDays         = 30  // without use, after which a download is dropped from the cache
)

// Size writes a bound for a message.
func Size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// The search for Helm values that nothing reads renders a release a few times for each key.
const (
	ProbedValues   = 40 // keys in one diff
	ProbedReleases = 8  // for each key
)
