package reposerver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/argocd-roster/roster/internal/engine"
)

// Gap is the parts of an Application's sources that Roster cannot render, while it renders the rest.
type Gap struct {
	Problem *Problem // of the first part that is missing, or else of the first part
	// Key is equal for two gaps that hold the same objects, in any revision.
	Key   Key
	Names []string // of the missing charts, and the URLs of the missing files
	Files []string // those of the current revision that can affect it
}

// gap is one of those parts.
type gap struct {
	engine.Gap
	problem      *Problem
	isDependency bool // of a chart, whose values may turn it off
}

// reportGap notes a part of the source that is left out. It may be nil.
func (p *sourcePreparation) reportGap(part *engine.Gap) {
	if part == nil {
		return
	}
	problem := asProblem(p.index, part.Cause, p.isCurrent())
	if problem == nil {
		p.err = cmp.Or(p.err, part.Cause)
		return
	}
	own := gap{Gap: *part, problem: problem}
	if !p.isCurrent() {
		own.Files = nil
	}
	p.key.text("gap")
	p.key.bytes(part.Input)
	p.job.gaps, p.ifItFails = append(p.job.gaps, own), problem
	p.job.RunsProgram = p.job.RunsProgram || part.RunsProgram
}

// gatherOrSkip makes the whole source a gap if it waits for a download.
func (p *sourcePreparation) gatherOrSkip(ctx context.Context) {
	keyStart, filesStart := len(p.key.parts), len(p.inputs.files)
	p.gather(ctx)
	if p.lacks == nil {
		return
	}
	input := sha256.Sum256(p.key.parts[keyStart:])
	whole := engine.Gap{Names: []string{cmp.Or(p.source.Chart, p.source.RepoURL)}, Input: input[:], Files: slices.Clone(p.inputs.files[filesStart:])}
	p.job.gaps = append(p.job.gaps, gap{Gap: whole, problem: p.lacks})
}

// gapWith joins the job's gaps, given what each source passes to its missing dependencies. It is nil if there is none.
func (j *Job) gapWith(forMissing map[int][]byte) *Gap {
	var all Gap
	key := newKey()
	for _, part := range j.gaps {
		if part.isDependency && forMissing[part.problem.Source] == nil {
			continue
		}
		if part.Input == nil || !j.OnlyPrints(part.Values) {
			key.digest(j.UsedKey)
		}
		key.bytes(part.Input)
		key.bytes(forMissing[part.problem.Source])
		if all.Problem == nil || len(all.Names) == 0 && len(part.Names) > 0 {
			all.Problem = part.problem
		}
		all.Names, all.Files = append(all.Names, part.Names...), append(all.Files, part.Files...)
	}
	if all.Problem == nil {
		return nil
	}
	all.Key = key.sum()
	return &all
}

// MayHaveGap reports a job that a render may give only a part of.
func (j *Job) MayHaveGap() bool { return len(j.gaps) > 0 }
