package cli

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

//go:embed starter.yaml
var starter []byte

func initCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Create a starter roster, or a check for pull requests",
		Long: `Write a starter roster, and a JSON schema for your editor.
With --ci, write a job that runs diff on each pull request instead. It covers the roster at PATH, or else each roster
in the repository, or the repository as it stands if it has none. The job uses this version of Roster.`,
		Example: `  roster init
  roster init fleet
  roster init --ci github`,
		Args: cobra.MaximumNArgs(1),
	}
	system := &choice{allowed: []string{"github", "gitlab"}}
	system.addTo(cmd, "ci", "", "write a check for this CI system, and no roster")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if system.value != "" {
			return a.writeCheck(cmd.Context(), system.value, args)
		}
		return a.writeStarter(pathArgument(args))
	}
	return cmd
}

func (a *app) writeStarter(path string) error {
	if existing, err := workspace.FileAt(path); err == nil {
		return fmt.Errorf("%s exists already; to renew its schema, run `roster schema > %s` beside it",
			existing, schemaFile)
	}
	file := path
	if !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file)) {
		file = filepath.Join(file, workspace.DefaultFile)
	}
	if err := saveWithSchema(file, starter); err != nil {
		return err
	}
	fmt.Fprintf(a.Err, "Wrote %s and %s. List your clusters, then run `roster validate %s`.\n",
		file, schemaBeside(file), path)
	return nil
}

const schemaFile = "roster.schema.json"

func schemaBeside(roster string) string { return filepath.Join(filepath.Dir(roster), schemaFile) }

// saveWithSchema writes a new roster, whose first line names the editor's schema, and that schema.
func saveWithSchema(file string, roster []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	const firstLine = "# yaml-language-server: $schema=./" + schemaFile + "\n"
	return safefile.Replace([]safefile.File{
		{Path: schemaBeside(file), Content: schema.Roster.ForEditor(nil)},
		{Path: file, Content: append([]byte(firstLine), roster...)},
	}, nil)
}
