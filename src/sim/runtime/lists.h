/* The runtime's constants and structures. A test compares them with NVIDIA's.
 */
#ifndef SIM_RUNTIME_LISTS_H
#define SIM_RUNTIME_LISTS_H

#define RT_VERSION 13000

/* X(name, value). An error of the driver has the same number here. */
#define RT_ERRORS(X)                                    \
	X(cudaSuccess, 0)                               \
	X(cudaErrorInvalidValue, 1)                     \
	X(cudaErrorMemoryAllocation, 2)                 \
	X(cudaErrorInitializationError, 3)              \
	X(cudaErrorCudartUnloading, 4)                  \
	X(cudaErrorProfilerDisabled, 5)                 \
	X(cudaErrorProfilerNotInitialized, 6)           \
	X(cudaErrorProfilerAlreadyStarted, 7)           \
	X(cudaErrorProfilerAlreadyStopped, 8)           \
	X(cudaErrorInvalidConfiguration, 9)             \
	X(cudaErrorInvalidPitchValue, 12)               \
	X(cudaErrorInvalidSymbol, 13)                   \
	X(cudaErrorInvalidHostPointer, 16)              \
	X(cudaErrorInvalidDevicePointer, 17)            \
	X(cudaErrorInvalidTexture, 18)                  \
	X(cudaErrorInvalidTextureBinding, 19)           \
	X(cudaErrorInvalidChannelDescriptor, 20)        \
	X(cudaErrorInvalidMemcpyDirection, 21)          \
	X(cudaErrorAddressOfConstant, 22)               \
	X(cudaErrorTextureFetchFailed, 23)              \
	X(cudaErrorTextureNotBound, 24)                 \
	X(cudaErrorSynchronizationError, 25)            \
	X(cudaErrorInvalidFilterSetting, 26)            \
	X(cudaErrorInvalidNormSetting, 27)              \
	X(cudaErrorMixedDeviceExecution, 28)            \
	X(cudaErrorNotYetImplemented, 31)               \
	X(cudaErrorMemoryValueTooLarge, 32)             \
	X(cudaErrorStubLibrary, 34)                     \
	X(cudaErrorInsufficientDriver, 35)              \
	X(cudaErrorCallRequiresNewerDriver, 36)         \
	X(cudaErrorInvalidSurface, 37)                  \
	X(cudaErrorDuplicateVariableName, 43)           \
	X(cudaErrorDuplicateTextureName, 44)            \
	X(cudaErrorDuplicateSurfaceName, 45)            \
	X(cudaErrorDevicesUnavailable, 46)              \
	X(cudaErrorIncompatibleDriverContext, 49)       \
	X(cudaErrorMissingConfiguration, 52)            \
	X(cudaErrorPriorLaunchFailure, 53)              \
	X(cudaErrorLaunchMaxDepthExceeded, 65)          \
	X(cudaErrorLaunchFileScopedTex, 66)             \
	X(cudaErrorLaunchFileScopedSurf, 67)            \
	X(cudaErrorSyncDepthExceeded, 68)               \
	X(cudaErrorLaunchPendingCountExceeded, 69)      \
	X(cudaErrorInvalidDeviceFunction, 98)           \
	X(cudaErrorNoDevice, 100)                       \
	X(cudaErrorInvalidDevice, 101)                  \
	X(cudaErrorDeviceNotLicensed, 102)              \
	X(cudaErrorSoftwareValidityNotEstablished, 103) \
	X(cudaErrorStartupFailure, 127)                 \
	X(cudaErrorInvalidKernelImage, 200)             \
	X(cudaErrorDeviceUninitialized, 201)            \
	X(cudaErrorMapBufferObjectFailed, 205)          \
	X(cudaErrorUnmapBufferObjectFailed, 206)        \
	X(cudaErrorArrayIsMapped, 207)                  \
	X(cudaErrorAlreadyMapped, 208)                  \
	X(cudaErrorNoKernelImageForDevice, 209)         \
	X(cudaErrorAlreadyAcquired, 210)                \
	X(cudaErrorNotMapped, 211)                      \
	X(cudaErrorNotMappedAsArray, 212)               \
	X(cudaErrorNotMappedAsPointer, 213)             \
	X(cudaErrorECCUncorrectable, 214)               \
	X(cudaErrorUnsupportedLimit, 215)               \
	X(cudaErrorDeviceAlreadyInUse, 216)             \
	X(cudaErrorPeerAccessUnsupported, 217)          \
	X(cudaErrorInvalidPtx, 218)                     \
	X(cudaErrorInvalidGraphicsContext, 219)         \
	X(cudaErrorNvlinkUncorrectable, 220)            \
	X(cudaErrorJitCompilerNotFound, 221)            \
	X(cudaErrorUnsupportedPtxVersion, 222)          \
	X(cudaErrorJitCompilationDisabled, 223)         \
	X(cudaErrorUnsupportedExecAffinity, 224)        \
	X(cudaErrorUnsupportedDevSideSync, 225)         \
	X(cudaErrorContained, 226)                      \
	X(cudaErrorInvalidSource, 300)                  \
	X(cudaErrorFileNotFound, 301)                   \
	X(cudaErrorSharedObjectSymbolNotFound, 302)     \
	X(cudaErrorSharedObjectInitFailed, 303)         \
	X(cudaErrorOperatingSystem, 304)                \
	X(cudaErrorInvalidResourceHandle, 400)          \
	X(cudaErrorIllegalState, 401)                   \
	X(cudaErrorLossyQuery, 402)                     \
	X(cudaErrorSymbolNotFound, 500)                 \
	X(cudaErrorNotReady, 600)                       \
	X(cudaErrorIllegalAddress, 700)                 \
	X(cudaErrorLaunchOutOfResources, 701)           \
	X(cudaErrorLaunchTimeout, 702)                  \
	X(cudaErrorLaunchIncompatibleTexturing, 703)    \
	X(cudaErrorPeerAccessAlreadyEnabled, 704)       \
	X(cudaErrorPeerAccessNotEnabled, 705)           \
	X(cudaErrorSetOnActiveProcess, 708)             \
	X(cudaErrorContextIsDestroyed, 709)             \
	X(cudaErrorAssert, 710)                         \
	X(cudaErrorTooManyPeers, 711)                   \
	X(cudaErrorHostMemoryAlreadyRegistered, 712)    \
	X(cudaErrorHostMemoryNotRegistered, 713)        \
	X(cudaErrorHardwareStackError, 714)             \
	X(cudaErrorIllegalInstruction, 715)             \
	X(cudaErrorMisalignedAddress, 716)              \
	X(cudaErrorInvalidAddressSpace, 717)            \
	X(cudaErrorInvalidPc, 718)                      \
	X(cudaErrorLaunchFailure, 719)                  \
	X(cudaErrorCooperativeLaunchTooLarge, 720)      \
	X(cudaErrorTensorMemoryLeak, 721)               \
	X(cudaErrorNotPermitted, 800)                   \
	X(cudaErrorNotSupported, 801)                   \
	X(cudaErrorSystemNotReady, 802)                 \
	X(cudaErrorSystemDriverMismatch, 803)           \
	X(cudaErrorCompatNotSupportedOnDevice, 804)     \
	X(cudaErrorMpsConnectionFailed, 805)            \
	X(cudaErrorMpsRpcFailure, 806)                  \
	X(cudaErrorMpsServerNotReady, 807)              \
	X(cudaErrorMpsMaxClientsReached, 808)           \
	X(cudaErrorMpsMaxConnectionsReached, 809)       \
	X(cudaErrorMpsClientTerminated, 810)            \
	X(cudaErrorCdpNotSupported, 811)                \
	X(cudaErrorCdpVersionMismatch, 812)             \
	X(cudaErrorStreamCaptureUnsupported, 900)       \
	X(cudaErrorStreamCaptureInvalidated, 901)       \
	X(cudaErrorStreamCaptureMerge, 902)             \
	X(cudaErrorStreamCaptureUnmatched, 903)         \
	X(cudaErrorStreamCaptureUnjoined, 904)          \
	X(cudaErrorStreamCaptureIsolation, 905)         \
	X(cudaErrorStreamCaptureImplicit, 906)          \
	X(cudaErrorCapturedEvent, 907)                  \
	X(cudaErrorStreamCaptureWrongThread, 908)       \
	X(cudaErrorTimeout, 909)                        \
	X(cudaErrorGraphExecUpdateFailure, 910)         \
	X(cudaErrorExternalDevice, 911)                 \
	X(cudaErrorInvalidClusterSize, 912)             \
	X(cudaErrorFunctionNotLoaded, 913)              \
	X(cudaErrorInvalidResourceType, 914)            \
	X(cudaErrorInvalidResourceConfiguration, 915)   \
	X(cudaErrorUnknown, 999)                        \
	X(cudaErrorApiFailureBase, 10000)

#define RT_CONSTANTS(X)                      \
	X(cudaMemcpyHostToHost, 0)           \
	X(cudaMemcpyHostToDevice, 1)         \
	X(cudaMemcpyDeviceToHost, 2)         \
	X(cudaMemcpyDeviceToDevice, 3)       \
	X(cudaMemcpyDefault, 4)              \
	X(cudaMemoryTypeUnregistered, 0)     \
	X(cudaMemoryTypeHost, 1)             \
	X(cudaMemoryTypeDevice, 2)           \
	X(cudaMemoryTypeManaged, 3)          \
	X(cudaSharedMemBankSizeFourByte, 1)  \
	X(cudaSharedMemBankSizeEightByte, 2) \
	X(cudaDeviceMapHost, 8)              \
	X(cudaInitDeviceFlagsAreValid, 1)    \
	X(cudaInvalidDeviceId, -2)

/*
 * The fields of a structure that attributes of the driver fill:
 * X(type, name, count, first attribute, its number) and OTHER(type, name,
 * count)
 */
#define RT_DEVICE_PROPERTIES(X, OTHER)                                         \
	OTHER(char, name, 256)                                                 \
	OTHER(struct CUuuid_st, uuid, 1)                                       \
	OTHER(char, luid, 8)                                                   \
	OTHER(unsigned int, luidDeviceNodeMask, 1)                             \
	OTHER(size_t, totalGlobalMem, 1)                                       \
	X(size_t, sharedMemPerBlock, 1, MAX_SHARED_MEMORY_PER_BLOCK, 8)        \
	X(int, regsPerBlock, 1, MAX_REGISTERS_PER_BLOCK, 12)                   \
	X(int, warpSize, 1, WARP_SIZE, 10)                                     \
	X(size_t, memPitch, 1, MAX_PITCH, 11)                                  \
	X(int, maxThreadsPerBlock, 1, MAX_THREADS_PER_BLOCK, 1)                \
	X(int, maxThreadsDim, 3, MAX_BLOCK_DIM_X, 2)                           \
	X(int, maxGridSize, 3, MAX_GRID_DIM_X, 5)                              \
	X(size_t, totalConstMem, 1, TOTAL_CONSTANT_MEMORY, 9)                  \
	X(int, major, 1, COMPUTE_CAPABILITY_MAJOR, 75)                         \
	X(int, minor, 1, COMPUTE_CAPABILITY_MINOR, 76)                         \
	X(size_t, textureAlignment, 1, TEXTURE_ALIGNMENT, 14)                  \
	X(size_t, texturePitchAlignment, 1, TEXTURE_PITCH_ALIGNMENT, 51)       \
	X(int, multiProcessorCount, 1, MULTIPROCESSOR_COUNT, 16)               \
	X(int, integrated, 1, INTEGRATED, 18)                                  \
	X(int, canMapHostMemory, 1, CAN_MAP_HOST_MEMORY, 19)                   \
	OTHER(int, maxTexture1D, 39) /* and all other limits of images */      \
	X(size_t, surfaceAlignment, 1, SURFACE_ALIGNMENT, 30)                  \
	X(int, concurrentKernels, 1, CONCURRENT_KERNELS, 31)                   \
	X(int, ECCEnabled, 1, ECC_ENABLED, 32)                                 \
	X(int, pciBusID, 1, PCI_BUS_ID, 33)                                    \
	X(int, pciDeviceID, 1, PCI_DEVICE_ID, 34)                              \
	X(int, pciDomainID, 1, PCI_DOMAIN_ID, 50)                              \
	X(int, tccDriver, 1, TCC_DRIVER, 35)                                   \
	X(int, asyncEngineCount, 1, ASYNC_ENGINE_COUNT, 40)                    \
	X(int, unifiedAddressing, 1, UNIFIED_ADDRESSING, 41)                   \
	X(int, memoryBusWidth, 1, GLOBAL_MEMORY_BUS_WIDTH, 37)                 \
	X(int, l2CacheSize, 1, L2_CACHE_SIZE, 38)                              \
	X(int, persistingL2CacheMaxSize, 1, MAX_PERSISTING_L2_CACHE_SIZE, 108) \
	X(int, maxThreadsPerMultiProcessor, 1, MAX_THREADS_PER_MULTIPROCESSOR, \
	  39)                                                                  \
	X(int, streamPrioritiesSupported, 1, STREAM_PRIORITIES_SUPPORTED, 78)  \
	X(int, globalL1CacheSupported, 1, GLOBAL_L1_CACHE_SUPPORTED, 79)       \
	X(int, localL1CacheSupported, 1, LOCAL_L1_CACHE_SUPPORTED, 80)         \
	X(size_t, sharedMemPerMultiprocessor, 1,                               \
	  MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                            \
	X(int, regsPerMultiprocessor, 1, MAX_REGISTERS_PER_MULTIPROCESSOR, 82) \
	X(int, managedMemory, 1, MANAGED_MEMORY, 83)                           \
	X(int, isMultiGpuBoard, 1, MULTI_GPU_BOARD, 84)                        \
	X(int, multiGpuBoardGroupID, 1, MULTI_GPU_BOARD_GROUP_ID, 85)          \
	X(int, hostNativeAtomicSupported, 1, HOST_NATIVE_ATOMIC_SUPPORTED, 86) \
	X(int, pageableMemoryAccess, 1, PAGEABLE_MEMORY_ACCESS, 88)            \
	X(int, concurrentManagedAccess, 1, CONCURRENT_MANAGED_ACCESS, 89)      \
	X(int, computePreemptionSupported, 1, COMPUTE_PREEMPTION_SUPPORTED,    \
	  90)                                                                  \
	X(int, canUseHostPointerForRegisteredMem, 1,                           \
	  CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 91)                         \
	X(int, cooperativeLaunch, 1, COOPERATIVE_LAUNCH, 95)                   \
	X(size_t, sharedMemPerBlockOptin, 1,                                   \
	  MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                               \
	X(int, pageableMemoryAccessUsesHostPageTables, 1,                      \
	  PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, 100)                   \
	X(int, directManagedMemAccessFromHost, 1,                              \
	  DIRECT_MANAGED_MEM_ACCESS_FROM_HOST, 101)                            \
	X(int, maxBlocksPerMultiProcessor, 1, MAX_BLOCKS_PER_MULTIPROCESSOR,   \
	  106)                                                                 \
	X(int, accessPolicyMaxWindowSize, 1, MAX_ACCESS_POLICY_WINDOW_SIZE,    \
	  109)                                                                 \
	X(size_t, reservedSharedMemPerBlock, 1,                                \
	  RESERVED_SHARED_MEMORY_PER_BLOCK, 111)                               \
	X(int, hostRegisterSupported, 1, HOST_REGISTER_SUPPORTED, 99)          \
	X(int, sparseCudaArraySupported, 1, SPARSE_CUDA_ARRAY_SUPPORTED, 112)  \
	X(int, hostRegisterReadOnlySupported, 1,                               \
	  READ_ONLY_HOST_REGISTER_SUPPORTED, 113)                              \
	X(int, timelineSemaphoreInteropSupported, 1,                           \
	  TIMELINE_SEMAPHORE_INTEROP_SUPPORTED, 114)                           \
	X(int, memoryPoolsSupported, 1, MEMORY_POOLS_SUPPORTED, 115)           \
	X(int, gpuDirectRDMASupported, 1, GPU_DIRECT_RDMA_SUPPORTED, 116)      \
	X(unsigned int, gpuDirectRDMAFlushWritesOptions, 1,                    \
	  GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS, 117)                           \
	X(int, gpuDirectRDMAWritesOrdering, 1,                                 \
	  GPU_DIRECT_RDMA_WRITES_ORDERING, 118)                                \
	X(unsigned int, memoryPoolSupportedHandleTypes, 1,                     \
	  MEMPOOL_SUPPORTED_HANDLE_TYPES, 119)                                 \
	X(int, deferredMappingCudaArraySupported, 1,                           \
	  DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED, 121)                          \
	X(int, ipcEventSupported, 1, IPC_EVENT_SUPPORTED, 125)                 \
	X(int, clusterLaunch, 1, CLUSTER_LAUNCH, 120)                          \
	X(int, unifiedFunctionPointers, 1, UNIFIED_FUNCTION_POINTERS, 129)     \
	X(int, deviceNumaConfig, 1, NUMA_CONFIG, 130)                          \
	X(int, deviceNumaId, 1, NUMA_ID, 131)                                  \
	X(int, mpsEnabled, 1, MPS_ENABLED, 133)                                \
	X(int, hostNumaId, 1, HOST_NUMA_ID, 134)                               \
	X(unsigned int, gpuPciDeviceID, 1, GPU_PCI_DEVICE_ID, 139)             \
	X(unsigned int, gpuPciSubsystemID, 1, GPU_PCI_SUBSYSTEM_ID, 140)       \
	X(int, hostNumaMultinodeIpcSupported, 1,                               \
	  HOST_NUMA_MULTINODE_IPC_SUPPORTED, 143)                              \
	OTHER(int, reserved, 56)

#define RT_FUNCTION_ATTRIBUTES(X, OTHER)                                       \
	X(size_t, sharedSizeBytes, 1, SHARED_SIZE_BYTES, 1)                    \
	X(size_t, constSizeBytes, 1, CONST_SIZE_BYTES, 2)                      \
	X(size_t, localSizeBytes, 1, LOCAL_SIZE_BYTES, 3)                      \
	X(int, maxThreadsPerBlock, 1, MAX_THREADS_PER_BLOCK, 0)                \
	X(int, numRegs, 1, NUM_REGS, 4)                                        \
	X(int, ptxVersion, 1, PTX_VERSION, 5)                                  \
	X(int, binaryVersion, 1, BINARY_VERSION, 6)                            \
	X(int, cacheModeCA, 1, CACHE_MODE_CA, 7)                               \
	X(int, maxDynamicSharedSizeBytes, 1, MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
	X(int, preferredShmemCarveout, 1, PREFERRED_SHARED_MEMORY_CARVEOUT, 9) \
	OTHER(int, clusterDimMustBeSet, 6) /* and the rest about clusters */   \
	OTHER(int, reserved, 16)

/* X(structure, type, name), here and below */
#define RT_DIM3(X, s)         \
	X(s, unsigned int, x) \
	X(s, unsigned int, y) \
	X(s, unsigned int, z)

#define RT_POS(X, s)    \
	X(s, size_t, x) \
	X(s, size_t, y) \
	X(s, size_t, z)

#define RT_EXTENT(X, s)      \
	X(s, size_t, width)  \
	X(s, size_t, height) \
	X(s, size_t, depth)

#define RT_PITCHED(X, s)    \
	X(s, void *, ptr)   \
	X(s, size_t, pitch) \
	X(s, size_t, xsize) \
	X(s, size_t, ysize)

#define RT_COPY(X, s)                       \
	X(s, void *, srcArray)              \
	X(s, struct cudaPos, srcPos)        \
	X(s, struct cudaPitchedPtr, srcPtr) \
	X(s, void *, dstArray)              \
	X(s, struct cudaPos, dstPos)        \
	X(s, struct cudaPitchedPtr, dstPtr) \
	X(s, struct cudaExtent, extent)     \
	X(s, unsigned int, kind)

#define RT_PEER_COPY(X, s)                  \
	X(s, void *, srcArray)              \
	X(s, struct cudaPos, srcPos)        \
	X(s, struct cudaPitchedPtr, srcPtr) \
	X(s, int, srcDevice)                \
	X(s, void *, dstArray)              \
	X(s, struct cudaPos, dstPos)        \
	X(s, struct cudaPitchedPtr, dstPtr) \
	X(s, int, dstDevice)                \
	X(s, struct cudaExtent, extent)

#define RT_POINTER(X, s)            \
	X(s, unsigned int, type)    \
	X(s, int, device)           \
	X(s, void *, devicePointer) \
	X(s, void *, hostPointer)   \
	X(s, __typeof__(long[8]), reserved)

#define RT_LOCATION(X, s)        \
	X(s, unsigned int, type) \
	X(s, int, id)

#define RT_CHANNEL(X, s) \
	X(s, int, x)     \
	X(s, int, y)     \
	X(s, int, z)     \
	X(s, int, w)     \
	X(s, unsigned int, f)

#define RT_LAUNCH(X, s)                    \
	X(s, struct dim3, gridDim)         \
	X(s, struct dim3, blockDim)        \
	X(s, size_t, dynamicSmemBytes)     \
	X(s, struct CUstream_st *, stream) \
	X(s, void *, attrs)                \
	X(s, unsigned int, numAttrs)

/* X(structure, its fields) */
#define RT_STRUCTURES(X)                       \
	X(dim3, RT_DIM3)                       \
	X(cudaPos, RT_POS)                     \
	X(cudaExtent, RT_EXTENT)               \
	X(cudaPitchedPtr, RT_PITCHED)          \
	X(cudaMemcpy3DParms, RT_COPY)          \
	X(cudaMemcpy3DPeerParms, RT_PEER_COPY) \
	X(cudaPointerAttributes, RT_POINTER)   \
	X(cudaMemLocation, RT_LOCATION)        \
	X(cudaChannelFormatDesc, RT_CHANNEL)   \
	X(cudaLaunchConfig_st, RT_LAUNCH)

/* X(result, name, parameter types...): those that are no row of functions.h */
#define RT_OTHER_FUNCTIONS(X)                                                  \
	X(cudaError_t, cudaGetLastError, void)                                 \
	X(cudaError_t, cudaPeekAtLastError, void)                              \
	X(const char *, cudaGetErrorName, cudaError_t)                         \
	X(const char *, cudaGetErrorString, cudaError_t)                       \
	X(struct cudaChannelFormatDesc, cudaCreateChannelDesc, int, int, int,  \
	  int, unsigned int)                                                   \
	X(void **, __cudaRegisterFatBinary, void *)                            \
	X(void, __cudaRegisterFatBinaryEnd, void **)                           \
	X(void, __cudaUnregisterFatBinary, void **)                            \
	X(void, __cudaRegisterFunction, void **, const char *, char *,         \
	  const char *, int, struct uint3 *, struct uint3 *, dim3 *, dim3 *,   \
	  int *)                                                               \
	X(void, __cudaRegisterVar, void **, char *, char *, const char *, int, \
	  size_t, int, int)                                                    \
	X(void, __cudaRegisterManagedVar, void **, void **, char *,            \
	  const char *, int, size_t, int, int)                                 \
	X(char, __cudaInitModule, void **)                                     \
	X(cudaError_t, __cudaGetKernel, CUkernel *, const void *)

#endif
