package apis

import "context"

func IsInCreate(context.Context) bool { return false }
func IsInUpdate(context.Context) bool { return false }
func GetBaseline(context.Context) any { return nil }

type FieldError struct {
	Message string
	Paths   []string
}

func (e *FieldError) Error() string                   { return e.Message }
func (e *FieldError) Also(...*FieldError) *FieldError { return e }
func (e *FieldError) ViaField(...string) *FieldError  { return e }

const WarningLevel = 1

func (e *FieldError) At(int) *FieldError { return e }

func ErrOutOfBoundsValue(value, lower, upper any, fieldPath string) *FieldError { return nil }

func ErrMissingField(fieldPaths ...string) *FieldError                           { return nil }
func ErrGeneric(diagnostic string, fieldPaths ...string) *FieldError             { return nil }
func ErrInvalidValue(value any, fieldPath string, details ...string) *FieldError { return nil }
func ValidateObjectMetadata(meta any) *FieldError                                { return nil }
