package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/report/outdir"
)

func generateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate [PATH]",
		Short: "Print the manifests for a roster",
		Long: `Print an ExternalSecret for each cluster, and the ApplicationSets that select them.
If there is any error, nothing is printed, because Argo CD would prune what a partial output omits.`,
		Example: `  roster generate
  roster generate fleet/roster.yaml -o json
  roster generate --output-dir rendered
  roster generate --output-dir rendered --check
  roster generate --chart flyte --cluster hub-east`,
	}
	r := addRosterFlags(a, cmd)
	addLimitFlags(a, cmd)
	format := formatFlag(cmd, "the output format; json is one List", "yaml", "json")
	dir := cmd.Flags().String("output-dir", "",
		"write a file for each object into this `folder`, and remove those that Roster wrote there earlier")
	check := cmd.Flags().Bool("check", false, "with --output-dir, change nothing, and fail if the folder is out of date")
	chart := cmd.Flags().String("chart", "",
		"render the chart with this `name` for --cluster, instead of the registrations")
	cluster := cmd.Flags().String("cluster", "", "the `name` of the cluster to render --chart for")
	cmd.MarkFlagsRequiredTogether("chart", "cluster")
	cmd.Flags().Func("partition", "print only part `K/N` of the fleet, such as 1/3", func(text string) (err error) {
		r.options.Partition, err = generator.ParsePartition(text)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("chart", "partition")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *check && *dir == "" {
			return errors.New("--check needs --output-dir")
		}
		l, err := r.load(cmd.Context(), args)
		if err != nil {
			return err
		}
		l.RequireManifests()
		objects := l.Objects()
		if *chart != "" && l.Valid() {
			objects, err = l.Release(cmd.Context(), *chart, *cluster)
			if err != nil {
				return err
			}
			l.Findings = without(l.Findings, finding.NoRepository)
		}
		if err := r.report(l.Shown(l.Findings)); err != nil {
			return err
		}
		if *dir == "" {
			return report.Manifests(a.out, objects, format.value)
		}
		folder := generatedFolder{app: a, dir: *dir, format: format.value, objects: objects.All()}
		if r.options.Partition.N > 1 {
			whole := *r
			whole.options.Partition = generator.Partition{}
			folder.wholeFleet = func() (load.Roster, error) { return whole.load(cmd.Context(), args) }
		}
		if *check {
			return outdir.Inspect(*dir, folder.check)
		}
		return outdir.Update(*dir, folder.write)
	}
	return cmd
}

// generatedFolder is what `generate --output-dir` writes or checks.
type generatedFolder struct {
	*app
	dir, format string
	objects     []object.Object

	// wholeFleet generates the roster again, with every partition. It is nil without --partition.
	wholeFleet func() (load.Roster, error)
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
func (f generatedFolder) inOtherPartitions(paths []string) ([]string, error) {
	if f.wholeFleet == nil || len(paths) == 0 {
		return nil, nil
	}
	whole, err := f.wholeFleet()
	if err != nil {
		return nil, err
	}
	everywhere := lists.SetOf(lists.Map(whole.Objects().All(), outdir.Stem))
	here := lists.SetOf(lists.Map(f.objects, outdir.Stem))
	return lists.Filter(paths, func(path string) bool {
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		return everywhere[stem] && !here[stem]
	}), nil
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
