package generator_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/golden"
)

// What is exported is promised for good, so a change to it must show in a review.
func TestExportedAPI(t *testing.T) {
	var lines []string
	for _, dir := range []string{".", "diag", "fleet", "../schemas"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(path, "_test.go") && ast.FileExports(file) {
				for _, name := range declared(file) {
					lines = append(lines, file.Name.Name+"."+name+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	golden.File(t, "testdata/api.txt", strings.Join(lines, ""))
}

func declared(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if n.Recv != nil {
				receiver = strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*") + "."
			}
			if ast.IsExported(receiver + n.Name.Name) {
				names = append(names, fmt.Sprintf("%s%s %s", receiver, n.Name, types.ExprString(n.Type)))
			}
			return false
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			record, ok := n.Type.(*ast.StructType)
			if !ok {
				names = append(names, fmt.Sprintf("%s %s", n.Name, types.ExprString(n.Type)))
				break
			}
			for _, field := range record.Fields.List {
				if field.Names == nil {
					names = append(names, fmt.Sprintf("%s embeds %s", n.Name, types.ExprString(field.Type)))
				}
				for _, name := range field.Names {
					names = append(names, fmt.Sprintf("%s.%s %s", n.Name, name, types.ExprString(field.Type)))
				}
			}
		}
		return true
	})
	return names
}
