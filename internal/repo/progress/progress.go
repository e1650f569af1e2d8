// Package progress keeps one status line on a terminal while long work runs.
package progress

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// EraseLine takes the cursor back to the start of an empty line.
const EraseLine = "\r\x1b[K"

// Line is the status line. A nil Line shows nothing.
type Line struct {
	terminal io.Writer
	mutex    sync.Mutex
	drawn    time.Time
}

// New returns the status line of a terminal.
func New(terminal io.Writer) *Line { return &Line{terminal: terminal} }

// Show replaces the text, at most ten times a second. Keep it short, since a line that wraps cannot be erased.
func (l *Line) Show(format string, args ...any) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if time.Since(l.drawn) < 100*time.Millisecond {
		return
	}
	l.drawn = time.Now()
	fmt.Fprint(l.terminal, EraseLine+fmt.Sprintf(format, args...))
}

// Erase removes the text, if there is any.
func (l *Line) Erase() {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.drawn.IsZero() {
		l.drawn = time.Time{}
		fmt.Fprint(l.terminal, EraseLine)
	}
}

// Counter shows how many items of some work are done.
type Counter struct {
	line    *Line
	title   string
	total   int
	started time.Time
	done    atomic.Int64
}

// Count starts a counter. Finish it when the work ends.
func (l *Line) Count(title string, total int) *Counter {
	return &Counter{line: l, title: title, total: total, started: time.Now()}
}

// Add counts one item.
func (c *Counter) Add() {
	const quiet = 300 * time.Millisecond // how long the work runs before it is shown
	if done := c.done.Add(1); c.line != nil && time.Since(c.started) >= quiet {
		c.line.Show("%s: %d of %d", c.title, done, c.total)
	}
}

// Finish erases the line.
func (c *Counter) Finish() { c.line.Erase() }
