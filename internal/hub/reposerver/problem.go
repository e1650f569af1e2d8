package reposerver

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo"
)

// fieldError blames one field of a source for an error.
type fieldError struct {
	error
	field []string
	file  string // of the current revision, where the cause is in another repository than the source's own
}

func (e fieldError) Unwrap() error { return e.error }

func blame(err error, field ...string) error {
	if err == nil {
		return nil
	}
	return fieldError{error: err, field: field}
}

func failuref(format string, args ...any) *engine.Failure {
	return &engine.Failure{Message: fmt.Sprintf(format, args...)}
}

// readFailure is the error for a file or folder that a source names and that cannot be read.
func readFailure(what, name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return err // Argo CD has its own checkout
	case errors.Is(err, fs.ErrNotExist):
		return failuref("the %s %s does not exist", what, name)
	case errors.Is(err, source.ErrOutside):
		return failuref("the %s %s %v", what, name, source.ErrOutside)
	}
	tooLong := errors.Is(err, source.ErrTooLarge) || errors.Is(err, source.ErrSprawling)
	return &engine.Failure{Message: fmt.Sprintf("cannot read the %s %s: %v", what, name, err), TooLong: tooLong}
}

// asProblem returns nil for an error that is not about the input. Current says whether the source's own
// repository is the current revision.
func asProblem(index int, err error, current bool) *Problem {
	blamed, _ := errors.AsType[fieldError](err)
	problem := &Problem{Source: index, Field: blamed.field, Stopped: worker.AsStopped(err)}
	problem.Failure, _ = errors.AsType[*engine.Failure](err)
	problem.Unsupported, _ = errors.AsType[*engine.Unsupported](err)
	problem.Unavailable, _ = errors.AsType[*repo.Unavailable](err)
	if repo.IsVersionMissing(err) {
		problem.Failure, problem.Unavailable = &engine.Failure{Message: problem.Unavailable.Error()}, nil
	}
	switch {
	case problem.Failure != nil && blamed.file != "":
		problem.Position = position(blamed.file, problem.Failure.Line)
	case problem.Failure != nil && current:
		problem.Position = position(problem.Failure.File, problem.Failure.Line)
	case problem.Failure == nil && problem.Unsupported == nil && problem.Unavailable == nil && problem.Stopped == nil:
		return nil
	}
	return problem
}

// position is the start of a line, a whole file if the line is 0, or zero if there is no file.
func position(file string, line int) diag.Position {
	if file == "" || line == 0 {
		return diag.Position{File: file}
	}
	return diag.Position{File: file, Line: line, Column: 1}
}

// isCertain reports whether Argo CD fails too. The problem may be nil.
func (p *Problem) isCertain() bool { return p != nil && p.Failure != nil && !p.Failure.TooLong }

// worse returns the earlier problem, unless only the later one is certain. The earlier may be nil.
func worse(earlier, later *Problem) *Problem {
	if earlier == nil || (later.isCertain() && !earlier.isCertain()) {
		return later
	}
	return earlier
}
