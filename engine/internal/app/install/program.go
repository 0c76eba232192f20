package install

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/andybalholm/brotli"
)

// prepare finds the program among the candidates in a package's folder, and makes it runnable.
// The path that it returns is relative to dir.
func prepare(dir, packageFolder string, candidates []string) (string, error) {
	for _, candidate := range candidates {
		executable := filepath.Join(packageFolder, candidate)
		if info, err := os.Stat(filepath.Join(dir, executable)); err != nil || info.IsDir() {
			continue
		}
		if unpacked, packed := strings.CutSuffix(executable, ".br"); packed {
			return unpacked, unbrotli(filepath.Join(dir, executable), filepath.Join(dir, unpacked))
		}
		return executable, os.Chmod(filepath.Join(dir, executable), 0o755)
	}
	return "", fmt.Errorf("the package has none of %s", strings.Join(candidates, ", "))
}

func unbrotli(from, to string) error {
	packed, err := os.Open(from)
	if err != nil {
		return err
	}
	defer packed.Close()
	program, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(program, brotli.NewReader(packed))
	return errors.Join(err, program.Close(), os.Remove(from))
}
