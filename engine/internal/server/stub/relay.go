package stub

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// RelayCommand is the first argument that makes the engine's binary a stdio server.
const RelayCommand = "stub-relay"

// These start the lines that are for the relay itself. No message starts with a NUL.
const (
	exitOrder  = "\x00exit "
	closeOrder = "\x00close"
)

// relayOrder is the line that has a relay end its process, or else only its output.
func relayOrder(fault order) string {
	if fault.Exit != nil {
		return ExitOrder(*fault.Exit)
	}
	return closeOrder + "\n"
}

// ExitOrder is the line that has a relay exit with a status.
func ExitOrder(status int) string { return fmt.Sprintf("%s%d\n", exitOrder, status) }

// relayEnvironment is the environment that the app gave a relay, which the relay sends as its query.
func relayEnvironment(r *http.Request) map[string]string {
	env := map[string]string{}
	for name, values := range r.URL.Query() {
		env[name] = values[0]
	}
	return env
}

// Relay joins this process's standard streams to the stub at an address and path.
func Relay(address, path string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	env := url.Values{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env.Set(name, value)
	}
	if _, err := fmt.Fprintf(conn, "GET %s?%s HTTP/1.1\r\nHost: %s\r\n\r\n", path, env.Encode(), address); err != nil {
		return err
	}
	ended := make(chan error, 2)
	go func() {
		// The wrappers keep io.Copy from splicing, which holds a pipe's lock while it waits.
		_, err := io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{os.Stdin})
		ended <- err
	}()
	go func() { ended <- relayOutput(bufio.NewReader(conn)) }()
	return <-ended
}

// relayOutput prints the stub's messages and obeys its orders, until the stub hangs up.
func relayOutput(fromStub *bufio.Reader) (err error) {
	for err == nil {
		line, hungUp := fromStub.ReadString('\n')
		switch code, exits := strings.CutPrefix(line, exitOrder); {
		case hungUp != nil:
			return nil //nolint:nilerr // the run is over
		case exits:
			status, _ := strconv.Atoi(strings.TrimSpace(code)) // relayOrder wrote a number
			os.Exit(status)
		case strings.HasPrefix(line, closeOrder):
			err = os.Stdout.Close()
		default:
			_, err = os.Stdout.WriteString(line)
		}
	}
	return err
}
