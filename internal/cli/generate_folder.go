package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/report/outdir"
)

// generatedFolder is what `generate --output-dir` writes or checks.
type generatedFolder struct {
	*app
	dir, format string
	objects     []object.Object

	// wholeFleet generates every partition's objects. It is nil without --partition.
	wholeFleet func() ([]object.Object, error)
}

func (f generatedFolder) check() error {
	changes, err := outdir.Plan(f.dir, f.objects, f.format)
	if err != nil {
		return err
	}
	for _, file := range changes.Write {
		fmt.Fprintf(f.Err, "%s is stale or missing\n", file.Path)
	}
	for _, path := range changes.Remove {
		fmt.Fprintf(f.Err, "%s is no longer generated\n", path)
	}
	outOfDate := len(changes.Write)+len(changes.Remove) > 0
	if outOfDate {
		fmt.Fprintln(f.Err, "Run the same command without --check, and commit the result.")
	}
	f.reportUnlisted(changes)
	if outOfDate || len(changes.Unlisted) > 0 {
		return errFindings
	}
	f.reportContents()
	return nil
}

func (f generatedFolder) write() error {
	changes, err := outdir.Plan(f.dir, f.objects, f.format)
	if err != nil {
		return err
	}
	moved, err := f.inOtherPartitions(changes.Remove)
	if err != nil {
		return err
	}
	// After a change of N, a part keeps some of its files. Another part's folder has none of them.
	if len(moved) > 0 && changes.Kept == 0 {
		return fmt.Errorf("%s holds another partition, so nothing was changed: it has %s of other parts, such as %s; "+
			"give each partition its own folder, or delete the files if this folder is meant",
			f.dir, report.Count(len(moved), "file"), filepath.Base(moved[0]))
	}
	if err := changes.Apply(); err != nil {
		return err
	}
	for _, path := range moved {
		fmt.Fprintf(f.Err, "warning: removed %s, which belongs to another partition; write that partition too\n", path)
	}
	f.reportUnlisted(changes)
	f.reportContents()
	return nil
}

// inOtherPartitions returns the paths whose objects the roster still generates, outside this partition.
func (f generatedFolder) inOtherPartitions(paths []string) (moved []string, err error) {
	if f.wholeFleet == nil || len(paths) == 0 {
		return nil, nil
	}
	all, err := f.wholeFleet()
	if err != nil {
		return nil, err
	}
	elsewhere := map[string]bool{}
	for _, obj := range all {
		elsewhere[outdir.Stem(obj)] = true
	}
	for _, obj := range f.objects {
		delete(elsewhere, outdir.Stem(obj))
	}
	for _, path := range paths {
		if elsewhere[strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))] {
			moved = append(moved, path)
		}
	}
	return moved, nil
}

func (f generatedFolder) reportUnlisted(changes outdir.Changes) {
	for _, path := range changes.Unlisted {
		fmt.Fprintf(f.Err, "%s is no longer generated, and %s does not list it; "+
			"delete it, or add a comment to it or rename it if it is your own\n", path, outdir.Index)
	}
}

func (f generatedFolder) reportContents() {
	fmt.Fprintf(f.Err, "%s holds %s\n", f.dir, report.Count(len(f.objects), "object"))
}
