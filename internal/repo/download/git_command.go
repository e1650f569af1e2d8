package download

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/repo/cleanup"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// gitCommand prepares git in a temporary repository. It gets a session of its own, which has no terminal for ssh to
// prompt on, and which ends as a whole.
func gitCommand(ctx context.Context, dir string, env []string, args ...string) *exec.Cmd {
	settings := []string{
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.fsmonitor=false",
		"-c", "credential.interactive=false",
		"-c", "fetch.unpackLimit=1", // one growing pack shows the size
		"-c", "gc.auto=0",
		"-c", "maintenance.auto=false",
		"-c", "http.followRedirects=false", // git would send its extra headers to the new host
		"-c", "transfer.bundleURI=false",
	}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	command.Dir = dir
	command.Env = append(slices.Clip(env), "GIT_DIR="+filepath.Join(dir, ".git"), "LC_ALL=C",
		"GIT_ALLOW_PROTOCOL=https:http:ssh:file", "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
		"SSH_ASKPASS_REQUIRE=never")
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second // an SSH control master outlives git, and keeps its pipes
	return command
}

// userEnvironment leaves out what ties git to the user's checkout, as in a hook, and what prompts or traces.
func userEnvironment() []string {
	return slices.DeleteFunc(gitfs.Environment(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "SSH_ASKPASS" || name == "GIT_CURL_VERBOSE" || strings.HasPrefix(name, "GIT_TRACE")
	})
}

// anonymousEnvironment has no git config and an empty home folder, and so no credential helper, askpass program,
// extra header, cookie, client certificate or .netrc.
func anonymousEnvironment(home string) []string {
	kept := []string{
		"PATH", "TMPDIR", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "DEVELOPER_DIR",
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(kept, strings.ToUpper(name))
	})
	return append(env, "HOME="+home, "GIT_CONFIG_NOSYSTEM=1")
}

// localGit runs a command that needs no connection, without the user's config.
func localGit(ctx context.Context, dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	command := gitCommand(ctx, dir, anonymousEnvironment(dir), args...)
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, &stderr
	if err := cleanup.Run(command); err != nil {
		return cmp.Or(context.Cause(ctx), gitFailure(err, stderr.String()))
	}
	return nil
}

func initRepository(ctx context.Context, dir string) error {
	return localGit(ctx, dir, nil, nil, "init", "--quiet", "--template=")
}

// gitFailure keeps git's and ssh's own messages. It drops progress, and what the server says, which could repeat the
// credentials.
func gitFailure(exit error, stderr string) error {
	var lines []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		isNoise := line == "" || strings.Contains(line, "\r") || strings.HasPrefix(line, "remote:")
		if !isNoise && len(lines) < 2 {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	message := cmp.Or(strings.Join(lines, "; "), exit.Error())
	if containsAny(message, "could not read Username", "could not read Password") {
		return errors.New("the repository requires credentials, or does not exist")
	}
	err := fmt.Errorf("git: %s", message)
	if containsAny(message, "timed out", "connection timeout", "Timeout was reached") {
		return timeout{err}
	}
	if containsAny(message, "error: 5", "error: 408", "HTTP 5", "RPC failed; curl", "early EOF", "Failed to connect",
		"Connection re", "Empty reply", "unexpected disconnect", "Temporary failure") {
		return temporary{err}
	}
	return err
}

// gitServer is a remote repository, and the temporary repository that it is fetched into.
type gitServer struct {
	access          access
	address         address
	withCredentials bool
	dir             string
	triesOnce       bool // a failure is not retried, since an attempt with credentials follows
}

// run runs a command with the server's URL between its flags and its refs. It retries, and follows redirects.
func (s *gitServer) run(ctx context.Context, command []string, refs ...string) (string, error) {
	for range limit.Redirects + 1 {
		stdout, err := retry(ctx, s.access.client.cache, s.address.display(), func() (string, error) {
			stdout, err := s.send(ctx, command, refs)
			if s.triesOnce && isTemporary(err) {
				return "", errors.New(err.Error()) // no longer temporary
			}
			return stdout, err
		})
		redirect, isRedirected := errors.AsType[redirected](err)
		if !isRedirected {
			return stdout, err
		}
		if err := s.followRedirect(redirect.location); err != nil {
			return "", err
		}
	}
	return "", errTooManyRedirects
}

// followRedirect moves to where the server points, as GitLab does for a URL without .git and GitHub does for a
// renamed repository.
func (s *gitServer) followRedirect(location string) error {
	target, err := s.address.JoinPath("info/refs").Parse(location)
	if err != nil || location == "" || !strings.HasSuffix(target.Path, "/info/refs") {
		return errors.New("it redirects to something other than a git repository")
	}
	target.Path, target.RawPath = strings.TrimSuffix(target.Path, "/info/refs"), ""
	target.RawQuery, target.Fragment = "", ""
	sameOrigin := address{URL: target}.origin() == s.address.origin()
	target.User = nil
	if sameOrigin {
		target.User = s.address.User
	}
	to, err := parseAddress(target.String())
	isHTTPS := err == nil && to.Scheme == "https"
	staysPlain := err == nil && to.Scheme == "http" && s.address.Scheme == "http"
	if !isHTTPS && !staysPlain {
		return errors.New("it redirects to a URL that is not HTTPS")
	}
	s.address, s.withCredentials = to, s.withCredentials && sameOrigin
	return s.access.follow(to)
}

// send makes one attempt, within the host's rate limit, unless the host hangs.
func (s *gitServer) send(ctx context.Context, args, refs []string) (string, error) {
	server := s.access.client.cache.host(s.address)
	var stdout string
	err := server.throttle.send(ctx, func() error {
		end, err := server.breaker.begin(s.address.Path)
		if err != nil {
			return err
		}
		stdout, err = s.attempt(ctx, args, refs)
		end(err)
		return err
	})
	return stdout, err
}

// attempt runs git once, and ends it when it stalls or passes a size limit.
func (s *gitServer) attempt(ctx context.Context, args, refs []string) (string, error) {
	cache := s.access.client.cache
	env := s.environment(ctx)
	target := s.address.raw
	if strings.HasPrefix(s.address.Scheme, "http") {
		target = s.address.String() // escaped, so that curl finds the same host
		// The user's setting for one URL would beat a general one.
		section := "http." + strings.ReplaceAll(s.address.display(), "=", "%3D")
		args = append([]string{"-c", section + ".followRedirects=false"}, args...)
	}
	// A killed attempt leaves these behind.
	_ = os.Remove(filepath.Join(s.dir, ".git", "shallow.lock"))
	_ = os.RemoveAll(filepath.Join(s.dir, ".git", "objects", "pack"))

	ctx, dog := cache.watch(ctx)
	defer dog.stop()
	output := &watchedOutput{dog: dog, what: "the list of refs", maxBytes: cache.bounds.refs}
	messages := &watchedOutput{dog: dog, what: "git's output", maxBytes: limit.FileBytes}
	command := gitCommand(ctx, s.dir, env, slices.Concat(args, []string{"--", target}, refs)...)
	command.Stdout, command.Stderr = output, messages
	response, err := s.runWatched(command, dog)
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		stderr := strings.ReplaceAll(messages.buffer.String(), "\r\n", "\n")
		return "", cmp.Or(context.Cause(ctx), response.failure(cache.clock.now()), gitFailure(err, stderr))
	}
	return output.buffer.String(), context.Cause(ctx)
}

// runWatched runs git, and tells the watchdog how much it has written to the repository.
func (s *gitServer) runWatched(command *exec.Cmd, dog *watchdog) (response gitResponse, err error) {
	cache := s.access.client.cache
	done := make(chan struct{})
	go func() {
		defer close(done)
		response, err = runTraced(command)
	}()
	var received int64
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(100 * time.Millisecond):
		}
		if size := folderSize(filepath.Join(s.dir, ".git", "objects")); size != received {
			received = size
			dog.alive()
			cache.showProgress(s.address.display(), received)
		}
		if received > cache.bounds.repository {
			dog.cancel(tooLarge("the fetch", cache.bounds.repository))
		}
	}
	return response, err
}

// environment is the user's own, or else only the user's settings for reaching and verifying a server.
func (s *gitServer) environment(ctx context.Context) []string {
	if s.withCredentials {
		return userEnvironment()
	}
	env := anonymousEnvironment(s.dir)
	lookup := gitCommand(ctx, s.dir, userEnvironment(), "config", "--get-urlmatch", "http", s.address.display())
	settings, _, _ := cleanup.Output(lookup) // it fails when there are none
	count := 0
	for line := range strings.Lines(string(settings)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains([]string{"http.proxy", "http.sslcainfo", "http.sslcapath", "http.sslbackend"}, key) {
			env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key),
				fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
			count++
		}
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}

// watchedOutput collects a process's output, which shows that it has not stalled.
type watchedOutput struct {
	buffer   bytes.Buffer
	dog      *watchdog
	what     string
	maxBytes int64
}

func (o *watchedOutput) Write(data []byte) (int, error) {
	o.dog.alive()
	if int64(o.buffer.Len()+len(data)) > o.maxBytes {
		o.dog.cancel(tooLarge(o.what, o.maxBytes))
		return len(data), nil
	}
	return o.buffer.Write(data)
}

func folderSize(dir string) (size int64) {
	// git renames files meanwhile, so errors are expected.
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}
