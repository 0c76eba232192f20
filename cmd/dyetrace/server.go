package main

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dyetrace/dyetrace/engine/recording"
)

// serverFlags are the flags that name a real server.
type serverFlags struct {
	recording.Server
	names []string
	login bool
}

func (s *serverFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	// The server's own flags are not ours, even without "--".
	flags.SetInterspersed(false)
	flags.StringVar(&s.URL, "url", "", "the server's `URL`, for streamable HTTP or SSE")
	flags.StringArrayVarP(&s.Headers, "header", "H", nil, "send this `header`; may be repeated")
	flags.StringVar(&s.Transport, "transport", "", "http or sse (default: whichever the URL answers)")
	flags.StringVar(&s.Config, "config", "", "take the server from this app's config `file`, such as .mcp.json")
	flags.StringArrayVar(&s.names, "server", nil, "the server's `name` in that file; audit takes several, and by default all")
	flags.StringArrayVar(&s.Calls, "call", nil, "call a `tool={...}` and record its result; may be repeated")
	flags.StringSliceVar(&s.NotSecret, "not-secret", nil, "let the recording hold the value of the variable, header or flag with this `name`; may be repeated")
	flags.BoolVar(&s.Elicitation, "elicitation", false, "declare elicitation, and answer a form with its own defaults or decline it")
	flags.BoolVar(&s.Legacy, "legacy", false, "open with initialize, and speak only the legacy protocol")
	flags.DurationVar(&s.Timeout, "timeout", recording.DefaultTimeout, "how long the server may take over each answer")
	// Without a person or a browser, as in CI, a login would only wait.
	someoneIsThere := term.IsTerminal(int(os.Stdin.Fd())) || os.Getenv("BROWSER") != ""
	flags.BoolVar(&s.login, "login", someoneIsThere, "log in with a browser if the server asks for OAuth; on in a terminal, or with $BROWSER")
	flags.StringVar(&s.ClientID, "client-id", "", "log in as this registered OAuth `client`, with any secret in $DYETRACE_CLIENT_SECRET")
	flags.IntVar(&s.CallbackPort, "callback-port", 0, "the `port` in the login's redirect to http://127.0.0.1:PORT/callback (default: any)")
}

// with is the server that the flags and the command after them name.
func (s *serverFlags) with(command []string) recording.Server {
	server := s.Server
	server.Command, server.ClientSecret = command, os.Getenv("DYETRACE_CLIENT_SECRET")
	if len(s.names) > 0 {
		server.Name = s.names[0]
	}
	if s.login {
		server.OpenLogin = openLogin
	}
	return server
}

// openLogin prints the page's address, and tries to open it.
func openLogin(address string) {
	note("the server asks for a login; if no browser opens, go to " + address)
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	words, _ := shellquote.Split(cmp.Or(os.Getenv("BROWSER"), opener)) // the user has the address in any case
	if len(words) > 0 {
		go exec.Command(words[0], append(words[1:], address)...).Run() //nolint:errcheck // as above
	}
}
