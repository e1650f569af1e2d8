// Command schemagen derives Roster's ExternalSecret and ApplicationSet schemas
// from the upstream CRDs. It keeps their structure and none of their prose.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

// outputs lists the files that this program owns.
var outputs = []struct {
	file  string
	build func() (*schema, error)
}{
	{"applicationset.schema.json", applicationSet},
	{"externalsecret-v1.schema.json", func() (*schema, error) { return externalSecret("v1") }},
	{"externalsecret-v1beta1.schema.json", func() (*schema, error) { return externalSecret("v1beta1") }},
}

func main() {
	dir := flag.String("dir", "schemas", "folder of the schemas")
	check := flag.Bool("check", false, "write nothing, and fail if a schema is out of date")
	flag.Parse()
	if err := run(*dir, *check); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}

func run(dir string, check bool) error {
	for _, output := range outputs {
		built, err := output.build()
		if err != nil {
			return fmt.Errorf("%s: %w", output.file, err)
		}
		want, err := json.MarshalIndent(built, "", "  ")
		if err != nil {
			return fmt.Errorf("%s: %w", output.file, err)
		}
		want = append(want, '\n')

		path := filepath.Join(dir, output.file)
		if !check {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				return err
			}
			continue
		}
		got, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if !bytes.Equal(got, want) {
			return fmt.Errorf("%s is out of date: run `make -C test schemas`", output.file)
		}
	}
	return nil
}
