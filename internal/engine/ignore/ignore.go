// Package ignore works out what an update leaves of the fields that Argo CD is told to ignore. It runs in a worker,
// since a jq path is a program.
package ignore

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Request has two versions of an object, as JSON.
type Request struct {
	Ignored      []argocd.IgnoredFields
	Old, Updated []byte
}

// Task returns the new version with the old one's values in the ignored fields, or nil if that changes nothing.
var Task = worker.Task[Request, []byte]{Name: "ignore", Do: keep}

// keepQuery removes the ignored paths from the new object, and then copies in those of the old one.
var keepQuery = sync.OnceValue(func() *gojq.Code {
	query, _ := gojq.Parse(`. as [$old, $new, $inOld, $inNew] |
		reduce $inOld[] as $p ($new | delpaths($inNew - $inOld); setpath($p; $old | getpath($p)))`)
	code, _ := gojq.Compile(query)
	return code
})

func keep(request Request) []byte {
	var before, after any
	_, _ = json.Unmarshal(request.Old, &before), json.Unmarshal(request.Updated, &after) // Roster has encoded both
	inOld, inNew := ignoredPaths(request.Ignored, before), ignoredPaths(request.Ignored, after)
	result, _ := keepQuery().Run([]any{before, after, inOld, inNew}).Next()
	if _, failed := result.(error); failed || len(inOld)+len(inNew) == 0 {
		return nil
	}
	return object.Encode(result)
}

// ignoredPaths returns the paths of the ignored fields that an object has.
func ignoredPaths(ignored []argocd.IgnoredFields, value any) []any {
	paths := []any{}
	for _, fields := range ignored {
		for _, pointer := range fields.JSONPointers {
			if path := resolvePointer(pointer, value); path != nil {
				paths = append(paths, path)
			}
		}
		for _, expression := range fields.JQPathExpressions {
			paths = append(paths, jqPaths(expression, value)...)
		}
	}
	return paths
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// resolvePointer returns nil if the value lacks that field.
func resolvePointer(pointer string, value any) (path []any) {
	for _, part := range strings.Split(pointer, "/")[1:] {
		items, isList := value.([]any)
		if index, err := strconv.Atoi(part); isList && err == nil && index >= 0 && index < len(items) {
			path, value = append(path, index), items[index]
			continue
		}
		key := unescapePointer.Replace(part)
		path, value = append(path, key), object.Get[any](value, key)
		if value == nil {
			return nil
		}
	}
	return path
}

// jqPaths returns none for an expression that fails, as Argo CD then ignores nothing.
func jqPaths(expression string, value any) (paths []any) {
	query, err := gojq.Parse("path((" + expression + ") | values)")
	if err != nil {
		return nil
	}
	results := query.RunWithContext(newStepLimit(), value)
	for result, hasMore := results.Next(); hasMore; result, hasMore = results.Next() {
		if _, failed := result.(error); failed {
			return nil
		}
		paths = append(paths, result)
	}
	return paths
}

// stepLimit is a context that ends after a number of steps, and not of seconds, so that the result is the same on
// every machine. gojq asks for Done once in each step.
type stepLimit struct {
	context.Context
	cancel context.CancelFunc
	steps  int
}

func newStepLimit() *stepLimit {
	l := &stepLimit{}
	l.Context, l.cancel = context.WithCancel(context.Background())
	return l
}

func (l *stepLimit) Done() <-chan struct{} {
	l.steps++
	if l.steps > limit.JQSteps {
		l.cancel()
	}
	return l.Context.Done()
}
