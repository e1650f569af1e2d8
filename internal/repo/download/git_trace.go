package download

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/repo/cleanup"
)

// gitResponse is the start of an HTTP response that git received.
type gitResponse struct {
	status int // 0 if there was none
	header http.Header
}

// runTraced runs git, and returns the last response that it received. Only git's trace shows Location and
// Retry-After. The trace can hold credentials, so it goes through a pipe of its own, and never to a file or a message.
func runTraced(command *exec.Cmd) (gitResponse, error) {
	trace, traceWriter, err := os.Pipe()
	if err != nil {
		return gitResponse{}, err
	}
	defer trace.Close()
	command.ExtraFiles = []*os.File{traceWriter}
	command.Env = append(command.Env, "GIT_TRACE_CURL=3", "GIT_TRACE_CURL_NO_DATA=1")
	last := make(chan gitResponse, 1)
	go func() { last <- lastResponse(trace) }()

	err = cleanup.Run(command)
	_ = traceWriter.Close()                                // this process has written nothing to it
	_ = trace.SetReadDeadline(time.Now().Add(time.Second)) // a credential helper's daemon outlives git, and keeps the pipe
	return <-last, err
}

func lastResponse(trace io.Reader) gitResponse {
	last := gitResponse{header: http.Header{}}
	for reader := bufio.NewReader(trace); ; {
		line, err := reader.ReadString('\n')
		if err != nil {
			return last
		}
		_, received, _ := strings.Cut(line, "<= Recv header: ")
		var protocol string
		var status int
		if _, err := fmt.Sscanf(received, "HTTP/%s %d", &protocol, &status); err == nil {
			last = gitResponse{status: status, header: http.Header{}}
		} else if name, value, isHeader := strings.Cut(received, ":"); isHeader {
			last.header.Set(name, strings.TrimSpace(value))
		}
	}
}

// redirected is git's failure at a redirect, which it is told not to follow.
type redirected struct{ location string }

func (redirected) Error() string { return "it redirects" }

// failure returns a redirected or a rateLimited, or nil if the response is neither.
func (r gitResponse) failure(now time.Time) error {
	if r.status/100 == 3 {
		return redirected{location: r.header.Get("Location")}
	}
	return rateLimitIn(r.status, r.header, now)
}
