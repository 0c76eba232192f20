// Package limits states how much input the engine takes. docs/limits.md repeats the figures.
package limits

import "time"

// Limits on a study.
const (
	// StudyBytes bounds the files that a study reads, recordings included.
	StudyBytes = 32 << 20
	// EvalMemory and EvalTime bound the evaluation of a study's CUE.
	EvalMemory = 400 << 20
	EvalTime   = 10 * time.Second
	// TextLength bounds one marked string, in code points.
	TextLength = 4_000_000
	// MarkedText bounds all marked strings of one scenario, in code points.
	MarkedText = 16_000_000
	// Tools bounds the tools of one server, and each list of a recorded one.
	Tools = 10_000
	// WorkspaceFiles and Hooks bound those of one workspace.
	WorkspaceFiles = 2000
	Hooks          = 30
	// Runs bounds the runs of one study.
	Runs = 100_000
	// PromptBytes bounds one user message, which has to fit a command line.
	PromptBytes = 100_000
)

// Limits on a project that is audited.
const (
	// ProjectEntries bounds the files and folders that are looked at.
	ProjectEntries = 500_000
	// These bound what is copied.
	ProjectFiles     = 500
	ProjectFileBytes = 1 << 20
	ProjectBytes     = 8 << 20
)

// Limits on a run.
const (
	// BodyBytes bounds one request, reply or MCP message, after decompression.
	BodyBytes = 64 << 20
	// CaptureBytes bounds everything that one run records.
	CaptureBytes = 256 << 20
	// Releases bounds those of one history.
	Releases = 5000
	// ScreenBytes bounds the text of the screens that one run records.
	ScreenBytes = 8 << 20
	// OutputBytes bounds what an app prints.
	OutputBytes = 64 << 20
)
