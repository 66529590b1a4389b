;;; tlacert.el --- TLA+ with tlacert, through Eglot -*- lexical-binding: t -*-

;;; Commentary:

;; Starts `tlacert lsp' for TLA+ modules and for the configurations beside them, and shows the
;; status of each proof step in the left margin.

;;; Code:

(require 'eglot)

(defgroup tlacert nil "TLA+ with tlacert." :group 'languages)

(defcustom tlacert-command '("tlacert" "lsp")
  "The command that starts the server."
  :type '(repeat string))

(defconst tlacert--marks
  '(("proved" "✓" success) ("failed" "✗" error) ("omitted" "○" warning) ("missing" "?" warning)
    ("pending" "·" shadow) ("progress" "…" shadow)))

(defclass tlacert-server (eglot-lsp-server) () :documentation "The tlacert language server.")

(cl-defmethod eglot-initialization-options ((_server tlacert-server))
  "Ask for the statuses of the steps."
  '(:proofSteps t))

(cl-defmethod eglot-handle-notification
  ((_server tlacert-server) (_method (eql tlacert/proofSteps)) &key uri steps &allow-other-keys)
  "Mark the STEPS of the buffer that visits URI."
  (let* ((to-path (if (fboundp 'eglot-uri-to-path) 'eglot-uri-to-path 'eglot--uri-to-path))
         (buffer (find-buffer-visiting (funcall to-path uri))))
    (when buffer
      (with-current-buffer buffer
        (save-excursion
          (save-restriction
            (widen)
            (remove-overlays nil nil 'category 'tlacert)
            (mapc #'tlacert--mark steps)))))))

(defun tlacert--mark (step)
  "Put the mark of STEP beside its first line."
  (goto-char (point-min))
  (forward-line (plist-get (plist-get (plist-get step :range) :start) :line))
  (pcase-let ((`(,text ,face) (cdr (assoc (plist-get step :status) tlacert--marks)))
              (overlay (make-overlay (point) (line-end-position))))
    (overlay-put overlay 'category 'tlacert)
    (overlay-put overlay 'before-string
                 (propertize " " 'display `((margin left-margin) ,(propertize text 'face face))))))

(define-derived-mode tlacert-mode prog-mode "TLA+"
  "Major mode for TLA+ modules and configurations."
  (setq-local comment-start "\\* " indent-tabs-mode nil left-margin-width 2)
  (eglot-ensure))

(defun tlacert--config-p ()
  "Whether this buffer is a .cfg file with a TLA+ module beside it."
  (and buffer-file-name
       (equal (file-name-extension buffer-file-name) "cfg")
       (file-expand-wildcards "*.tla")))

(add-to-list 'auto-mode-alist '("\\.tla\\'" . tlacert-mode))
(add-to-list 'magic-mode-alist '(tlacert--config-p . tlacert-mode))
(add-to-list 'eglot-server-programs
             `(tlacert-mode . ,(lambda (&rest _) (cons 'tlacert-server tlacert-command))))

(provide 'tlacert)
;;; tlacert.el ends here
