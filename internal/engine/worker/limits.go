package worker

import (
	"fmt"
	"strconv"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// Limits apply to each task on its own.
type Limits struct {
	CPUSeconds int
	MemoryMiB  int
}

// DefaultLimits are well above what the largest public charts need.
var DefaultLimits = Limits{CPUSeconds: limit.RenderCPUSeconds, MemoryMiB: limit.RenderMemoryMiB}

// The names of the flags and plugin parameters that change the limits.
const (
	CPUSetting    = "render-cpu-seconds"
	MemorySetting = "render-memory-mib"
)

// ParseCPUSeconds reads the value of CPUSetting.
func ParseCPUSeconds(text string) (int, error) { return parseWithin(text, 1, 24*60*60) }

// ParseMemoryMiB reads the value of MemorySetting. The Go runtime takes memory in blocks of 64 MiB, so a
// worker could not run with much less than the minimum.
func ParseMemoryMiB(text string) (int, error) { return parseWithin(text, 256, 1<<20) }

func parseWithin(text string, least, most int) (int, error) {
	value, err := strconv.Atoi(text)
	if err != nil || value < least || value > most {
		return 0, fmt.Errorf("it takes a whole number from %d to %d, without a unit", least, most)
	}
	return value, nil
}
