package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// askRepoServer has a new repo server render each Application, two at a time. Its start and its clone are not timed.
func askRepoServer(checkout string, applications []application) (cost, error) {
	scratch, err := os.MkdirTemp("", "roster-bench")
	if err != nil {
		return cost{}, err
	}
	defer os.RemoveAll(scratch)
	commit, err := exec.Command("git", "-C", checkout, "rev-parse", "HEAD").Output()
	if err != nil {
		return cost{}, err
	}
	redis, err := serve(nil, filepath.Join(*tools, "services", "bin", "redis-server"), "--save", "", "--bind", "127.0.0.1", "--port")
	if err != nil {
		return cost{}, err
	}
	defer redis.stop()
	env := []string{
		"ARGOCD_BINARY_NAME=argocd-repo-server", "ARGOCD_GPG_ENABLED=false", "ARGOCD_ASK_PASS_SOCK=" + filepath.Join(scratch, "askpass"),
		"HOME=" + scratch, "TMPDIR=" + scratch, "PATH=" + filepath.Dir(helm()) + ":" + os.Getenv("PATH"),
	}
	argoCD, err := serve(env, filepath.Join(*tools, "argocd-3.4.3", "bin", "argocd"), "--disable-tls", "--loglevel=error",
		"--redis="+redis.address, "--metrics-address=127.0.0.1", "--metrics-port=0", "--address=127.0.0.1", "--port")
	if err != nil {
		return cost{}, err
	}

	transport := &http.Transport{Protocols: &http.Protocols{}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	client := repoClient{&http.Client{Transport: transport}, argoCD.address, "file://" + checkout, strings.TrimSpace(string(commit))}
	cloneErr := client.renderAll(applications[:1])
	start := time.Now()
	err = client.renderAll(applications)
	return cost{time.Since(start).Seconds(), argoCD.stop()}, cmp.Or(cloneErr, err)
}

type server struct {
	process *exec.Cmd
	address string
}

// serve starts a program with a free port of the loopback address as its last argument, and waits until it listens.
func serve(env []string, program string, args ...string) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	s := &server{exec.Command(program, append(args, fmt.Sprint(address.Port))...), address.String()}
	s.process.Env = env
	if err := cmp.Or(listener.Close(), s.process.Start()); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if connection, err := net.Dial("tcp", s.address); err == nil {
			return s, connection.Close()
		}
	}
	s.stop()
	return nil, fmt.Errorf("%s did not start", program)
}

func (s *server) stop() (mebibytes float64) {
	_ = s.process.Process.Kill() // it may have ended already
	_ = s.process.Wait()         // which reports that it was killed
	return peakMebibytes(s.process.ProcessState)
}

// repoClient makes one gRPC call. Argo CD's own client would bring all of Argo CD and Kubernetes into this module.
type repoClient struct {
	*http.Client
	address, url, commit string
}

func (c repoClient) renderAll(applications []application) error {
	var callers sync.WaitGroup
	var errs [2]error
	for first := range errs {
		callers.Go(func() {
			for i := first; i < len(applications) && errs[first] == nil; i += len(errs) {
				errs[first] = c.render(applications[i])
			}
		})
	}
	callers.Wait()
	return errors.Join(errs[:]...)
}

// field encodes a string or a message, in the format of Protocol Buffers.
func field(number uint64, value string) string {
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|2), uint64(len(value)))) + value
}

func (c repoClient) render(a application) error {
	// The numbers are those of ApplicationSource and ManifestRequest, in Argo CD's .proto files.
	source := field(1, c.url) + field(2, a.path) + field(4, c.commit)
	if a.valuesFile != "" {
		source += field(7, field(1, "/"+a.valuesFile))
	}
	const noCache = "\x18\x01"
	request := field(1, field(1, c.url)) + field(2, c.commit) + noCache + field(5, a.name) + field(8, a.namespace) +
		field(10, source) + field(14, "1.34.3")
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)

	response, err := c.Post("http://"+c.address+"/repository.RepoServerService/GenerateManifest", "application/grpc", bytes.NewReader(frame))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	manifests, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(manifests, []byte(`"apiVersion"`)) {
		err = fmt.Errorf("the repo server gave no manifest for %s: %s", a.name, response.Header.Get("Grpc-Message"))
	}
	return err
}
