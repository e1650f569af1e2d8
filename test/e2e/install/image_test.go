package install

import (
	"debug/elf"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	binaryPath = "usr/local/bin/roster"
	pluginPath = "home/argocd/cmp-server/config/plugin.yaml"
)

// runsAsRoot runs the test again in a user namespace, unless it is root already. Making and removing another
// user's files takes that.
func runsAsRoot(t *testing.T) bool {
	if os.Geteuid() != 0 {
		run(t, "", "buildah", "unshare", "--", os.Args[0], "-test.run=^"+t.Name()+"$")
	}
	return os.Geteuid() == 0
}

var machines = map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}

func TestImage(t *testing.T) {
	if !runsAsRoot(t) {
		return
	}
	b := buildah{storage: t.TempDir()}
	b.assembleBuilder(t)
	for arch := range machines {
		t.Run(arch, func(t *testing.T) { b.check(t, b.build(t, arch), arch) })
	}
}

// check returns the folder in which the image is mounted.
func (b buildah) check(t *testing.T, image, arch string) string {
	t.Helper()
	var inspected struct {
		OCIv1 struct {
			Architecture string
			Config       struct{ User string }
		}
	}
	must(t, json.Unmarshal([]byte(b.run(t, "inspect", "--type=image", image)), &inspected))
	if got := inspected.OCIv1; got.Architecture != arch || got.Config.User != "999:999" {
		t.Errorf("the image is %+v, want %s and the user 999:999", got, arch)
	}

	container := b.run(t, "from", "--pull-never", "--platform=linux/"+arch, image)
	root := b.run(t, "mount", container)
	holdsOnlyRoster(t, root)
	isStatic(t, filepath.Join(root, binaryPath), machines[arch])
	// Nothing here emulates the other architecture.
	if arch == goEnv(t, "GOHOSTARCH") {
		b.runsTheSidecar(t, container, root)
	}
	return root
}

func holdsOnlyRoster(t *testing.T, root string) {
	t.Helper()
	var files, writable []string
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			files = append(files, path)
		}
		if info.Mode()&0o022 != 0 {
			writable = append(writable, path)
		}
		return nil
	}))
	if want := []string{pluginPath, binaryPath, "usr/share/doc/roster/LICENSE"}; !slices.Equal(files, want) {
		t.Errorf("the image holds %q, want %q", files, want)
	}
	if !slices.Equal(writable, []string{"tmp"}) {
		t.Errorf("others than the owner may write to %q, want only tmp", writable)
	}
	if owned := run(t, root, "find", ".", "-uid", "999"); owned != "" {
		t.Errorf("the sidecar's user owns, and so may change:\n%s", owned)
	}
}

func isStatic(t *testing.T, path string, machine elf.Machine) {
	t.Helper()
	binary, err := elf.Open(path)
	must(t, err)
	defer binary.Close()
	if binary.Machine != machine {
		t.Errorf("the binary is for %s, want %s", binary.Machine, machine)
	}
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary needs a dynamic loader, and the image has none")
	}
}

// runsTheSidecar runs the command of the image's own plugin.yaml, with the image's user and PATH.
func (b buildah) runsTheSidecar(t *testing.T, container, root string) {
	t.Helper()
	var plugin struct {
		Spec struct{ Generate struct{ Command []string } }
	}
	must(t, yaml.Unmarshal([]byte(read(t, root, pluginPath)), &plugin))
	example := filepath.Join(testbed.Root(t), "examples", "per-folder")
	must(t, os.CopyFS(filepath.Join(root, "tmp", "repository", "fleet"), os.DirFS(example)))
	inside := func(command ...string) []string {
		return append([]string{
			"run", "--isolation=chroot", "--workingdir=/tmp/repository/fleet",
			"--env=ARGOCD_APP_SOURCE_PATH=fleet", "--env=ARGOCD_APP_PARAMETERS=null", container, "--",
		}, command...)
	}

	got := b.run(t, inside(plugin.Spec.Generate.Command...)...)
	contains(t, got, "kind: ExternalSecret")
	if want := strings.TrimSpace(testbed.RunRoster(t, "generate", example)); got != want {
		t.Errorf("the image's sidecar wrote:\n%s\nand generate:\n%s", got, want)
	}
	contains(t, b.run(t, inside("roster", "version")...), version)

	b.run(t, inside("roster", "init", "/tmp/new")...)
	contains(t, run(t, root, "find", "tmp/new", "-uid", "999"), "roster.yaml")
	contains(t, testbed.Try(t, b.command(inside("roster", "init", "/home/argocd/new")...)).Stderr, "permission denied")
}

// buildah keeps its images in a folder of the test's, and needs no daemon or container runtime.
type buildah struct{ storage string }

func (b buildah) command(args ...string) *exec.Cmd {
	return exec.Command("buildah", append([]string{
		"--storage-driver=vfs", "--root=" + filepath.Join(b.storage, "root"), "--runroot=" + filepath.Join(b.storage, "run"),
	}, args...)...)
}

func (b buildah) run(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(run(t, "", "buildah", b.command(args...).Args[1:]...))
}

// assembleBuilder stands in for the Go image, so that nothing is pulled: this machine's sh and install, with
// their libraries. Go and its caches are mounted at each build.
func (b buildah) assembleBuilder(t *testing.T) {
	t.Helper()
	container := b.run(t, "from", "scratch")
	root := b.run(t, "mount", container)
	for _, name := range []string{"sh", "install"} {
		program, err := exec.LookPath(name)
		must(t, err)
		run(t, "", "install", "-D", program, filepath.Join(root, "bin", name))
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(run(t, "", "ldd", program), -1) {
			run(t, "", "install", "-D", library, filepath.Join(root, library))
		}
	}
	must(t, os.Mkdir(filepath.Join(root, "tmp"), 0o755))
	b.run(t, "config", "--env=PATH=/goroot/bin:/bin", "--env=GOROOT=/goroot", "--env=GOMODCACHE=/modules",
		"--env=GOCACHE=/cache", "--env=GOPROXY=off", "--env=GOTOOLCHAIN=local", container)
	b.run(t, "commit", container, "localhost/builder")
	run(t, testbed.Root(t), "go", "mod", "download")
}

func offlineBuild(t *testing.T) []string {
	return []string{
		"build", "--isolation=chroot", "--pull-never", "--build-arg=BUILDER=localhost/builder",
		"--build-arg=BUILDPLATFORM=linux/" + goEnv(t, "GOHOSTARCH"), // buildah 1.28 leaves it empty in FROM
	}
}

func (b buildah) build(t *testing.T, arch string) string {
	t.Helper()
	image := "localhost/roster:" + arch
	b.run(t, append(offlineBuild(t), "--platform=linux/"+arch, "--tag="+image, "--build-arg=VERSION="+version,
		"--volume="+goEnv(t, "GOROOT")+":/goroot:ro",
		"--volume="+goEnv(t, "GOMODCACHE")+":/modules:ro",
		"--volume="+goEnv(t, "GOCACHE")+":/cache",
		testbed.Root(t))...)
	return image
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(run(t, testbed.Root(t), "go", "env", name))
}
