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
	return &cobra.Command{
		Use:   "init [PATH]",
		Short: "Create a starter roster and a JSON schema for your editor",
		Example: `  roster init
  roster init fleet`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file := pathArgument(args)
			if !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file)) {
				file = filepath.Join(file, workspace.DefaultFile)
			}
			if existing, err := workspace.FileAt(pathArgument(args)); err == nil {
				return fmt.Errorf("%s exists already; to renew its schema, run `roster schema > roster.schema.json` beside it", existing)
			}
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				return err
			}
			schemaFile := filepath.Join(filepath.Dir(file), "roster.schema.json")
			if err := safefile.Replace([]safefile.File{{Path: schemaFile, Content: schema.Roster.ForEditor(nil)}, {Path: file, Content: starter}}, nil); err != nil {
				return err
			}
			fmt.Fprintf(a.Err, "Wrote %s and %s. List your clusters, then run `roster validate %s`.\n", file, schemaFile, pathArgument(args))
			return nil
		},
	}
}
