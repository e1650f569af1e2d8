package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
)

// reportFlags say what diff writes, and where. None of them changes the verdict or the exit code.
type reportFlags struct {
	app                 *app
	format              *choice
	htmlFile, patchFile string
	full                bool
	filter              plan.Filter
}

func addReportFlags(a *app, cmd *cobra.Command) *reportFlags {
	f := &reportFlags{app: a, format: formatFlag(cmd, "the output format", "text", "markdown", "json", "html")}
	flags := cmd.Flags()
	flags.StringVar(&f.htmlFile, "html-file", "", "also write the report as a page to this `file`")
	flags.StringVar(&f.patchFile, "safeguard-patch", "",
		"write the first step of the safe path to this `file`, as a patch against the base")
	flags.BoolVar(&f.full, "full", false,
		"show version labels, checksums and the descriptions of CRDs, and shorten no list")
	flags.StringSliceVar(&f.filter.Applications, "app", nil,
		"show only the Applications or ApplicationSets that match this `pattern`; may be repeated")
	flags.StringSliceVar(&f.filter.Clusters, "cluster", nil,
		"show only the clusters that match this `pattern`; may be repeated")
	return f
}

func (f *reportFlags) check() error {
	if f.patchFile != "" && f.patchFile == f.htmlFile {
		return errors.New("--safeguard-patch and --html-file name the same file")
	}
	return cmp.Or(checkPatterns("app", f.filter.Applications), checkPatterns("cluster", f.filter.Clusters))
}

// write changes the plan's positions to those from the working directory.
func (f *reportFlags) write(p *plan.Plan, suggestions []plan.Suggestion, w workspace.Workspace) error {
	for _, at := range p.Positions() {
		at.File = w.Show(at.File)
	}
	unmatched := p.Unmatched(f.filter)
	for _, pattern := range unmatched.Applications {
		fmt.Fprintf(f.app.Err, "--app %s matches no Application or ApplicationSet\n", pattern)
	}
	for _, pattern := range unmatched.Clusters {
		fmt.Fprintf(f.app.Err, "--cluster %s matches no cluster\n", pattern)
	}
	view := report.View{Plan: p.Narrow(f.filter), Suggestions: suggestions, Full: f.full}
	if err := f.writeFiles(view); err != nil {
		return err
	}
	if f.format.value == "text" {
		return report.PlanText(f.app.out, view, f.app.style(f.app.Out))
	}
	report.Flags(f.app.Err, suggestions)
	switch f.format.value {
	case "json":
		return report.PlanJSON(f.app.out, view)
	case "html":
		return report.PlanHTML(f.app.out, view)
	}
	return report.PlanMarkdown(f.app.out, view)
}

func (f *reportFlags) writeFiles(view report.View) error {
	var files []safefile.File
	if f.htmlFile != "" {
		var page bytes.Buffer
		if err := report.PlanHTML(&page, view); err != nil {
			return err
		}
		files = append(files, safefile.File{Path: f.htmlFile, Content: page.Bytes()})
	}
	switch patch := view.SafeguardPatch(); {
	case f.patchFile == "":
	case patch == "":
		fmt.Fprintf(f.app.Err, "%s was not written: the report has no first pull request that a patch can make; "+
			"follow its steps by hand, if it has any\n", f.patchFile)
	default:
		files = append(files, safefile.File{Path: f.patchFile, Content: []byte(patch)})
	}
	return safefile.Replace(files, nil)
}
