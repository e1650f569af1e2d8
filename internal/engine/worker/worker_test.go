package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

var sink []byte

// act does what its argument names, and returns the worker's process ID.
var act = Task[string, int]{Name: "act", Do: func(what string) int {
	switch what {
	case "loop":
		for {
			runtime.Gosched()
		}
	case "work for 0.7 s":
		for end := cpuTime() + 700*time.Millisecond; cpuTime() < end; {
			runtime.Gosched()
		}
	case "allocate 4 GiB at once":
		sink = make([]byte, 4<<30)
	case "allocate 1 GiB of garbage":
		for range 1024 {
			sink = make([]byte, 1<<20)
		}
	case "panic":
		panic("a library's bug")
	case "print":
		os.Stdout.WriteString(strings.Repeat("noise\n", 100_000))
	}
	return os.Getpid()
}}

func TestMain(m *testing.M) {
	ServeIfChild(act, startProgram)
	m.Run()
}

func smallPool(t *testing.T) *Pool {
	t.Parallel()
	pool := NewPool(Limits{CPUSeconds: 1, MemoryMiB: 256})
	t.Cleanup(pool.Close)
	return pool
}

func TestCancellingEndsATask(t *testing.T) {
	pool := smallPool(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := act.Run(ctx, pool, "loop"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestADocumentKeepsItsTypes(t *testing.T) {
	sent := Document{
		"null": nil, "true": true, "integer": int64(-1 << 62), "float": 1.0, "string": "é\x00",
		"empty list": []any{}, "nil list": []any(nil), "list": []any{nil, false, map[string]any{}},
		"strings": []string{"a"}, "labels": map[string]string{"a": ""}, "rows": []map[string]any{{"a": "b"}, nil},
	}
	var wire bytes.Buffer
	var received Document
	if err := errors.Join(gob.NewEncoder(&wire).Encode(sent), gob.NewDecoder(&wire).Decode(&received)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(sent, received) {
		t.Errorf("got %#v", received)
	}
}
