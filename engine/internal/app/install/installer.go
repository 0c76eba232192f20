package install

import (
	"context"
	"os/exec"
	"regexp"
	"syscall"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
)

// installer is a command of the user's package manager, which ends with all its children.
func installer(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	// A study's folder may hold an .npmrc or a uv.toml, which must not choose the registry.
	command.Dir, command.WaitDelay, command.SysProcAttr = "/", time.Second, sandbox.Child()
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// withoutAddresses cleans a package manager's error. An address may hold a token, and results are published.
func withoutAddresses(message string) string {
	return regexp.MustCompile(`\w+://\S+`).ReplaceAllString(message, "<registry>")
}
