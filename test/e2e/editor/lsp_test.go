package editor

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// inEditor prepares a command in a copy of the example repository, with the manual's settings for an editor.
func inEditor(t *testing.T, settingsFile, settings string, command ...string) (*exec.Cmd, *testbed.Repository) {
	repo, home := testbed.NewExample(t, "repository"), testbed.NewRepository(t)
	home.Write(t, testbed.Files{".config/" + settingsFile: settings})
	repo.Write(t, testbed.Files{
		"fleet/roster.schema.json": testbed.RunRoster(t, "schema"), "fleet/roster.yaml": modeline + repo.Read(t, "fleet/roster.yaml"),
	})
	path := []string{
		filepath.Dir(testbed.Roster(t)), filepath.Dir(testbed.Tool(t, "editor", "yaml-language-server")),
		filepath.Dir(testbed.Tool(t, "node", "node")), os.Getenv("PATH"),
	}
	cmd := repo.Command(command[0], command[1:]...)
	cmd.Env = append(cmd.Env, "HOME="+home.Dir, "TERM=xterm", "LANG=C.UTF-8", "PATH="+strings.Join(path, ":"))
	return cmd, repo
}

// The schema store is a list on the internet, which yaml-language-server would ask for.
const withoutSchemaStore = `vim.lsp.config("yamlls", { settings = { yaml = { schemaStore = { enable = false } } } })` + "\n"

func TestNeovim(t *testing.T) {
	session, err := filepath.Abs("testdata/session.lua")
	must(t, err)
	settings := withoutSchemaStore + testbed.Blocks(t, "install.md", "Neovim", "lua")[0]
	cmd, repo := inEditor(t, "nvim/init.lua", settings, testbed.Tool(t, "editors", "nvim"), "--headless", "-n", "-S", session, "-c", "cquit")
	saved := repo.Read(t, "fleet/roster.yaml")
	result := testbed.Try(t, cmd)
	const want = `unknown-purpose: stgae
fixed: - {name: stage-east, annotations: {a: 🙂}, purpose: stage, labels: {monitoring: enabled}}
template-error: "shop-{{ .naem }}"
fixed: name: "shop-{{ .name }}"
hover: Runs on stage-east: monitoring-stage-east, from ApplicationSet monitoring shop-stage-east, from ApplicationSet shop
schema: Property defaultz is not allowed.
completion: platform prod stage dev
hover: Runs on prod-east: monitoring-prod-east, from ApplicationSet monitoring shop-prod-east, from ApplicationSet shop This is from before the error in the text.
unknown-sync-option: CreateNamspace=true
fixed: syncOptions: [CreateNamespace=true]
hover: Matches 5 of 6 clusters: prod-east prod-north prod-south prod-west stage-east
`
	if result.Status != 0 || result.Stdout != want || repo.Read(t, "fleet/roster.yaml") != saved {
		t.Errorf("the exit code is %d, and Neovim shows:\n%s%s", result.Status, result.Stdout, result.Stderr)
	}
}

// Helix needs a terminal, which script gives it. The test applies a quick fix by its keys, and saves.
func TestHelix(t *testing.T) {
	settings := testbed.Blocks(t, "install.md", "Helix", "toml")[0] +
		"[language-server.yaml-language-server.config]\nyaml = {schemaStore = {enable = false}}\n"
	screen := filepath.Join(t.TempDir(), "screen")
	helix := "stty rows 60 columns 200; exec " + testbed.Tool(t, "editors", "hx") + " fleet/roster.yaml:38:34"
	cmd, repo := inEditor(t, "helix/languages.toml", settings, "script", "--quiet", "--flush", "--command", helix, screen)
	correct := repo.Read(t, "fleet/roster.yaml")
	repo.Write(t, testbed.Files{"fleet/roster.yaml": strings.Replace(correct, "purpose: stage,", "purpose: stgae,", 1)})
	keyboard, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	typeUntil := func(keys, file, text string) {
		_, err := io.WriteString(keyboard, keys)
		must(t, err)
		testbed.Eventually(t, func() error {
			if shown, _ := os.ReadFile(file); !strings.Contains(string(shown), text) {
				return fmt.Errorf("%s lacks %q: %q", file, text, shown)
			}
			return nil
		})
	}
	typeUntil("", screen, "Declared:")
	typeUntil(" a", screen, "Change")
	typeUntil("\r:write\r", filepath.Join(repo.Dir, "fleet/roster.yaml"), correct)
}
