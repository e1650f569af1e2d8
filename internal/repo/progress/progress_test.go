package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyLongWorkIsShown(t *testing.T) {
	for pause, want := range map[time.Duration]string{
		time.Millisecond: "",
		time.Second:      EraseLine + "Rendering: 2 of 3" + EraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			counter := New(&terminal).Count("Rendering", 3)
			counter.Add()
			time.Sleep(pause)
			counter.Add()
			counter.Add()
			counter.Finish()
			if terminal.String() != want {
				t.Errorf("after %s the terminal shows %q, want %q", pause, &terminal, want)
			}
		})
	}
}
