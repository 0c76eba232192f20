package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// keptRuns is how many runs the cache holds. The longest unused go first.
const keptRuns = 200

// RunCache spares a study the runs that have been made with the same inputs, by this process or an earlier one.
// Audits use it, since they run much the same study again and again.
type RunCache struct {
	// dir has a folder for each run. It is "" if there is no cache to use.
	dir string
	// afresh passes over what earlier processes left there.
	afresh bool
	// made has this process's own captures, failed ones too, by key.
	made sync.Map
}

// NewRunCache opens the user's cache of runs. With afresh, it gives only the runs that are made from now on.
func NewRunCache(afresh bool) *RunCache {
	cache, err := install.Default(nil)
	if err != nil || ownDigest() == "" {
		return &RunCache{}
	}
	// The runs hold the real results of tools, so a cache that others could read is not used.
	dir := filepath.Join(cache.Dir, "audits")
	if errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o700)) != nil {
		return &RunCache{}
	}
	return &RunCache{dir: dir, afresh: afresh}
}

// Dir is the cache's folder, or "" if it keeps nothing on disk.
func (m *RunCache) Dir() string { return m.dir }

// ownDigest identifies this build, since another may make a run differently. It is "" if the program cannot be read.
var ownDigest = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
})

func runKey(job study.Job, agent *agentSetup) string {
	parts := []string{ownDigest(), job.ID(), job.Scenario.Inputs(job.Agent), agent.ready.Recipe.Settings.Version, agent.digest()}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\n"))))
}

// find gives the capture of a job, or nil. isOld says that an earlier process made it.
func (m *RunCache) find(job study.Job, agent *agentSetup) (c *capture.Capture, isOld bool) {
	key := runKey(job, agent)
	if made, found := m.made.Load(key); found {
		return made.(*capture.Capture), false
	}
	if c = m.read(key, job.ID()); c != nil {
		m.made.Store(key, c)
	}
	return c, c != nil
}

// read returns nil if the cache has no sound capture under a key.
func (m *RunCache) read(key, id string) *capture.Capture {
	if m.dir == "" || m.afresh {
		return nil
	}
	dir := filepath.Join(m.dir, key)
	c, err := capture.NewStore(dir).Read(id)
	if err != nil {
		return nil
	}
	_ = os.Chtimes(dir, time.Time{}, time.Now()) // at worst it is removed sooner
	return c
}

// remember keeps a run that has just been made. The cache gets only those that tell something,
// so an error is tried again by the next audit. A cache that cannot be written is no error.
func (m *RunCache) remember(job study.Job, agent *agentSetup, c *capture.Capture, made *result.Run) {
	if m == nil || agent.err != nil {
		return
	}
	key := runKey(job, agent)
	m.made.Store(key, c)
	if m.dir == "" || made.Status != result.OK && made.Failure != result.NoLegacySSE {
		return
	}
	dir := filepath.Join(m.dir, key)
	if os.MkdirAll(dir, 0o700) == nil && capture.NewStore(dir).Write(c) == nil {
		m.prune()
	}
}

func (m *RunCache) prune() {
	entries, _ := os.ReadDir(m.dir) // nothing is removed, then
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, folder := range folders[min(len(folders), keptRuns):] {
		_ = os.RemoveAll(filepath.Join(m.dir, folder.Name())) // the next audit tries again
	}
}
