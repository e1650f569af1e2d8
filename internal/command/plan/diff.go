package plan

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Diff compares a roster on disk with a base: a folder or a git ref. The plan is nil when the head has errors.
func Diff(w workspace.Workspace, against string, options generator.Options) (p *Plan, head *preview.Revision, err error) {
	var base *preview.Base
	var errs [2]error
	both(func() { head, errs[0] = preview.Generate(preview.OnDisk(w), w.File, options) },
		func() { base, errs[1] = preview.OpenBase(w, against, options) })
	if base != nil {
		defer base.Close()
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, nil, err
	}
	// A set that joins or leaves existingApplicationSets is on the hub all the same, as long as its file is there.
	headFiles, baseFiles := head.SetFiles(), base.SetFiles()
	if err := head.Evaluate(baseFiles); err != nil || diag.HasErrors(head.Findings) {
		return nil, head, err
	}
	// Only now, or a runaway template in the base would be blamed on the head that repairs it.
	if err := base.Evaluate(headFiles); err != nil {
		return nil, head, err
	}

	if base.Lost {
		p = Compare(head, head)
		p.Unknown = slices.Insert(p.Unknown, 0, appset.Unknown{What: everything, Why: "the base is invalid: " + firstError(base.Findings)})
		return p, head, nil
	}
	p = Compare(base.Revision, head)
	if base.Note != "" {
		p.Notes = slices.Insert(p.Notes, 0, strings.TrimSpace(base.Note))
	}
	if diag.HasErrors(base.Findings) {
		p.Notes = append(p.Notes, "The base has errors, so what its sets and charts could not make counts as new: "+firstError(base.Findings))
	}
	return p, head, nil
}

const everything = "every change"

// Blind reports whether the base was invalid, so that nothing could be compared.
func (p *Plan) Blind() bool { return len(p.Unknown) > 0 && p.Unknown[0].What == everything }

func both(a, b func()) {
	var group sync.WaitGroup
	group.Go(a)
	b()
	group.Wait()
}

func firstError(findings []diag.Finding) string {
	f := findings[slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })]
	return f.Position.String() + ": " + f.Sentence()
}
