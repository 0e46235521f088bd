"""DLPack tensors in the memory of the mock driver."""

import ctypes
import math
import struct
from ctypes import POINTER, byref, c_int32, c_int64, c_size_t, c_uint64, c_void_p

CPU, CUDA, ROCM = 1, 2, 10
# DLPack's code for each of `struct`'s types.
CODES = {"b": 0, "i": 0, "B": 1, "f": 2, "d": 2}

driver = ctypes.CDLL("libcuda.so.1")
context = c_void_p()
driver.cuDevicePrimaryCtxRetain(byref(context), 0)
driver.cuCtxSetCurrent(context)
make_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Tensor(ctypes.Structure):
    """A DLManagedTensor, as a framework would export it."""

    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("rank", c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
        ("manager", c_void_p * 2),
    )

    def __init__(self, shape, values=None, kind="f", device=(CUDA, 0), strides=None):
        values = values or [0] * math.prod(shape)
        self.format = f"{len(values)}{kind}"
        self.image = ctypes.create_string_buffer(struct.pack(self.format, *values))
        data = c_void_p(ctypes.addressof(self.image))
        if device[0] == CUDA:
            assert not driver.cuMemAlloc_v2(byref(data), c_size_t(len(self.image)))
            self.copy(data, self.image)
        vector = c_int64 * len(shape)
        dtype = CODES[kind], 8 * struct.calcsize(kind), 1, 0
        super().__init__(data, device, len(shape), dtype, vector(*shape))
        if strides:
            self.strides = vector(*strides)

    def copy(self, target, source):
        assert not driver.cuMemcpyAsync(target, source, c_size_t(len(self.image)), None)

    def read(self):
        if self.device[0] == CUDA:
            self.copy(self.image, c_void_p(self.data))
        return list(struct.unpack_from(self.format, self.image))

    def __dlpack__(self, **options):
        return make_capsule(ctypes.addressof(self), b"dltensor", None)
